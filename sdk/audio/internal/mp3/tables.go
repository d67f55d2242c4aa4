package mp3

// The constants of ISO/IEC 11172-3 and 13818-3, and of the MPEG-2.5 extension.
//
// codeTexts and synthesisWindow were converted mechanically from the copy of the standard's tables in
// github.com/hajimehoshi/go-mp3, Copyright 2017 Hajime Hoshi, under the Apache License, Version 2.0
// (https://www.apache.org/licenses/LICENSE-2.0).

// kilobits holds the bit rates of low-rate frames, then of MPEG-1's.
var kilobits = [2][15]int{
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
}

type bandWidths struct {
	long  [22]int
	short [13]int
}

func bandWidthsAt(rate int) bandWidths {
	lowRateLong := [22]int{6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 38, 46, 52, 60, 68, 58, 54}
	switch rate {
	case 8000:
		return bandWidths{
			[22]int{12, 12, 12, 12, 12, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64, 76, 90, 2, 2, 2, 2, 2},
			[13]int{8, 8, 8, 12, 16, 20, 24, 28, 36, 2, 2, 2, 26}}
	case 11025, 12000, 16000:
		return bandWidths{lowRateLong, [13]int{4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 30, 40, 18}}
	case 22050:
		return bandWidths{lowRateLong, [13]int{4, 4, 4, 6, 6, 8, 10, 14, 18, 26, 32, 42, 18}}
	case 24000:
		return bandWidths{
			[22]int{6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 18, 22, 26, 32, 38, 46, 54, 62, 70, 76, 36},
			[13]int{4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 32, 44, 12}}
	case 32000:
		return bandWidths{
			[22]int{4, 4, 4, 4, 4, 4, 6, 6, 8, 10, 12, 16, 20, 24, 30, 38, 46, 56, 68, 84, 102, 26},
			[13]int{4, 4, 4, 4, 6, 8, 12, 16, 20, 26, 34, 42, 12}}
	case 44100:
		return bandWidths{
			[22]int{4, 4, 4, 4, 4, 4, 6, 6, 8, 8, 10, 12, 16, 20, 24, 28, 34, 42, 50, 54, 76, 158},
			[13]int{4, 4, 4, 4, 6, 8, 10, 12, 14, 18, 22, 30, 56}}
	default:
		return bandWidths{
			[22]int{4, 4, 4, 4, 4, 4, 6, 6, 6, 8, 10, 12, 16, 18, 22, 28, 34, 40, 46, 54, 54, 192},
			[13]int{4, 4, 4, 4, 6, 6, 10, 12, 14, 16, 20, 26, 66}}
	}
}

// factorBits holds MPEG-1's widths of the lower and the upper scale factors.
var factorBits = [16][2]int{
	{0, 0}, {0, 1}, {0, 2}, {0, 3}, {3, 0}, {1, 1}, {1, 2}, {1, 3},
	{2, 1}, {2, 2}, {2, 3}, {3, 1}, {3, 2}, {3, 3}, {4, 2}, {4, 3},
}

// lowRateSchemes holds MPEG-2's ways to group scale factors. The last three are for intensity stereo.
var lowRateSchemes = [6]struct {
	first       int
	radixes     [4]int
	counts      [layoutCount][4]int
	preemphasis bool
}{
	{0, [4]int{5, 5, 4, 4}, [layoutCount][4]int{{6, 5, 5, 5}, {9, 9, 9, 9}, {6, 9, 9, 9}}, false},
	{400, [4]int{5, 5, 4, 1}, [layoutCount][4]int{{6, 5, 7, 3}, {9, 9, 12, 6}, {6, 9, 12, 6}}, false},
	{500, [4]int{4, 3, 1, 1}, [layoutCount][4]int{{11, 10, 0, 0}, {18, 18, 0, 0}, {15, 18, 0, 0}}, true},
	{0, [4]int{5, 6, 6, 1}, [layoutCount][4]int{{7, 7, 7, 0}, {12, 12, 12, 0}, {6, 15, 12, 0}}, false},
	{180, [4]int{4, 4, 4, 1}, [layoutCount][4]int{{6, 6, 6, 3}, {12, 9, 9, 6}, {6, 12, 9, 6}}, false},
	{244, [4]int{4, 3, 1, 1}, [layoutCount][4]int{{8, 8, 5, 0}, {15, 12, 9, 0}, {6, 18, 9, 0}}, false},
}

var preemphasis = [22]int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 3, 2, 0}

// escapeBits holds, for tables 16 to 31, how many more bits follow a 15.
var escapeBits = [16]int{1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13}

const firstQuadTable = 32

// codeTexts lists each Huffman table in order of its codewords. A word is the symbol, in two hex
// digits, and the codeword's length, in one of base 20. Tables 16 to 23 share a code, as do 24 to 31.
var codeTexts = [...]string{
	1: `113 013 102 001`,
	2: `226 026 125 215 205 113 013 103 001`,
	3: `226 026 125 215 205 103 112 012 002`,
	5: `338 238 327 316 137 037 307 227 126 216 026 206 113 013 103 001`,
	6: `337 037 236 326 306 135 315 225 025 124 214 204 013 112 103 003`,
	7: `55a 45a 54a 53a 359 449 259 529 158 518 059 349 508 439 339 248 428 147 417 407 048 238 328 038 137 317
		307 227 126 215 026 206 114 013 103 001`,
	8: `55b 54b 45a 539 35a 44a 259 529 059 158 518 349 439 509 339 248 428 148 417 048 408 238 328 138 318 038
		308 226 026 206 124 214 112 013 103 002`,
	9: `559 459 358 538 549 059 448 258 528 158 517 347 437 508 048 247 427 337 407 146 416 236 326 135 315 036
		306 225 025 124 214 204 113 013 103 003`,
	10: `77b 67b 76b 57b 75b 66b 47a 74a 56a 65a 37a 73a 46a 55b 54b 63a 279 729 64a 07a 709 629 45a 35a 069 53a
		44a 178 718 369 269 25a 52a 159 519 34a 43a 168 618 608 059 509 249 429 339 049 148 418 408 238 328 038
		137 317 307 227 126 216 026 206 114 013 103 001`,
	11: `77a 67a 76a 75a 66a 47a 74a 57b 55b 56a 65a 379 739 469 45a 54a 35a 53a 278 728 649 079 717 178 708 368
		638 608 449 259 529 059 158 627 268 068 167 617 518 348 508 439 339 248 428 148 418 048 408 237 327 136
		316 037 307 226 215 124 025 205 113 013 103 002`,
	12: `77a 67a 769 579 759 669 479 749 659 568 378 739 559 278 728 468 648 178 718 079 709 368 638 458 548 448
		069 059 267 627 617 168 608 358 538 258 528 157 517 347 437 508 048 247 427 147 336 416 236 326 407 037
		306 135 315 225 124 214 025 205 004 113 013 103`,
	13: `fej fcj fdi edh ffg efg dfg eeg cfg deg bfg fbg ceg dcg afh e9h ecf ddf fag cdg bef ebf 9ff f9f eaf bdf
		dbf 8ff f8f ccf aeg 9eg 8ef 7fg 7eg f7e dae adf bcf cbf f6f 6fe e8e 5fe 9de d9e f5e e7e ace bbe 4fe f4e
		caf e6f f3e 3fd 8de d8e 2fd f2d 6ee 9ce 0fd c9e 5ee abd 7de d7e 4ed c8e d6e 3ed b9d 9be aae 1fc f1c f0c
		bad e5d e4d 8cd 6dd e3d e2c 2ed 0ed 1ec e1c e0d 5dd d5d 7cd c7d 4dd 8bd b8d d4d 9ad a9d 6cd c6c 3dc d3d
		7bd 2dc d2c 1dc b7c 5cd c5d 99d 7ad c3c a7d 97d 4bc d1b 0dc d0c 8ac a8c 4cc c4c 6bc b6c 3cb 2cb c2b 5bb
		b5c 89c 1cb c1b 98c 0cc c0b b4c 6ac a6c 79c 3bb b3b 88c 5ac 2bb a5c 69c a4b 78c 87c 94b 77c 76c b2a 1ba
		b1a 0bb b0b 96b 4ab 3ab a3b 59b 95b 2aa a2a 1aa a1a 0ab 68b a0a 86b 49b 93a 39b 58b 85b 67b 29a 92a 57b
		75b 38a 83a 66b 47b 74b 56b 65b 73b 199 919 09a 90a 48a 84a 72a 46b 64b 289 829 189 37a 27a 179 719 55a
		07a 70a 36a 63a 45a 54a 26a 62a 35a 818 089 809 169 619 069 609 53a 44a 259 529 059 158 518 349 439 509
		249 429 339 148 417 048 408 238 328 137 317 037 307 227 126 216 026 206 114 014 103 001`,
	15: `ffd efd fed dfd eec fdd cfd fcd ded edd bfd fbc ced ecd ddc afc fac bec ebc cdc dcc 9fc f9c eac bdc dbc
		8fc f8c ccc 9ec e9c 7fc f7c adc dac bcc 6fc aed 0fd cbb f6b 8ec e8c 5fc 9dc f5b 7eb e7b acb cab bbb d9c
		8dc 4fb f4b 3fb f3b d8b e6b 2fb f2b 6ec f0c 1fb f1b 9cb c9b 5eb abb bab e5b 7db d7b 4eb e4b 8cb c8b 3eb
		6db d6b e3b 9bb b9b 2eb aab e2b 1eb e1b 0ec e0c 5db d5b 7cb c7b 4db 8bb d4a b8b 9ab a9b 6cb c6b 3db d3a
		d2a 2db 0db 1da 7ba b7a d1a 5cb d0b c5a 8aa a8a 4ca c4a 6ba b6a 99b 0cb 3ca c3a 7aa a7a a6a c0b 0bb c29
		2ca 5ba b5a 1ca 89a 98a c1a 4ba b4a 6aa 3ba 79a b39 97a 88a 2ba 5aa b29 a5a 1ba b19 b0a 69a 96a 4aa a4a
		78a 87a 3aa a39 599 959 2a9 a29 1a9 a19 0aa a0a 689 869 499 949 399 939 77a 09a 589 859 299 679 769 929
		918 199 909 489 849 579 759 389 839 669 479 288 828 188 818 749 089 809 569 659 379 739 469 278 728 648
		178 558 718 079 709 368 638 458 548 268 628 168 069 609 358 617 538 448 257 527 157 517 058 508 347 437
		247 427 337 416 147 047 236 326 407 037 136 316 306 225 125 215 025 205 113 014 104 003`,
	16: `efb feb dfb fdb cfb fcb bfb fbb afa fab 9fb f9b f8b 8fa 7fa f7a 6fa f6a ff8 5fa f5a 4f9 f49 f39 f09 3fa
		ceg ech ddh def e9f eag d9g eee edf ebf bee cde dcf dbf aee cce adf daf 7ef acf cae c9f 7df 5ee bdd f28
		2f9 0f9 1f8 f18 9ed bce cbe 8ee e8e 9de e7e bbe 8de d8e 6ee e6d 9cd abe bae e5e d7e 4ed e4e 8ce c8d 3ed
		6dd d6e 9be b9e aae e1d d4d b8e a9e 7bd b7e d0e e3c 0ed e0d 5dd d5d 7cd c7d 4dd 8bd 9ad 6cd c6d 3dd 5cd
		c5d 0dc 8ad a8d 99d 4cd b6d 7ad 3cc 5bd 89d 1cc c0c 98d 79d e2b 2ec 1ec d3c 2dc d2c d1c 3bc 97d 88d 1db
		c4c 6bc c3c a7c 2cb c2c b5c c1c 0cc 4bc b4c 6ac a6c b3b 5ac a5c 2bb b2b 1bb b1b 0bc b0c 69c 96c 4ac a4c
		78c 87c a3b 3ac 59c 2ab 95c 68c a1b 86c 77c 94b 49c 57c 67b a2a 1aa 0ab a0b 39b 93b 58b 85b 29a 92a 76b
		09b 19a 91a 90b 48b 84b 75b 38b 83b 66b 28b 82a 47b 74b 18a 81a 80a 08b 56b 37a 73a 65b 46b 27a 72a 64b
		55b 07a 179 719 70a 36a 63a 45a 54a 26a 629 169 619 06a 60a 539 35a 44a 259 529 518 159 059 349 439 509
		249 429 339 148 418 049 409 238 328 137 317 038 308 227 126 216 026 206 114 014 103 001`,
	24: `ef8 fe8 df8 fd8 cf8 fc8 bf8 fb8 fa7 af8 9f8 f97 f87 8f8 7f8 f77 6f7 f67 5f7 f57 4f7 f47 3f7 f37 2f7 f27
		f17 1f8 f08 0f9 eeb deb edb ceb ecb ddb beb ebb cdb dcb aeb eab bdb dbb ccb 9eb e9b adb dab bcb cbb 8eb
		e8b 9db d9b 7eb e7b acb ff4 cab bbb 8db d8b 0ec e0c 0db e6a 6eb 9cb c9a 5ea baa e5a abb 7db d7a e4a 8ca
		c8a 4eb 2eb 3ea 6da d6a e3a 9ba b9a aaa e2a 1ea e1a 5da d5a 7ca c7a 4da 8ba b8a d4a 9aa a9a 6ca c6a 3da
		d3a 2da d2a 1da 7ba b7a d1a 5ca c5a 8aa a8a 99a 4ca c4a 6ba b6a d0b 0cb 3ca c3a 7aa a7a 2ca c2a 5ba b5a
		1ca 89a 98a c1a 4ba c0b 0bb 3ba b0b 0ab 1aa b49 6aa a6a 79a 97a a0b 09b 90a b39 889 2ba 5aa b29 a5a 1ba
		b1a 69a 969 a49 4aa 78a 879 3a9 a39 599 959 2a9 a29 a19 689 869 779 499 949 399 939 589 859 299 679 769
		929 199 919 489 849 579 759 389 839 669 289 829 189 479 749 819 08a 80a 569 659 179 07a 70a 738 379 279
		728 468 648 558 718 368 638 458 548 268 628 168 618 069 609 358 538 448 258 528 158 059 509 517 348 438
		247 427 337 147 417 048 408 237 327 136 316 037 307 226 125 215 026 206 114 014 104 004`,
	32: `0b6 0f6 0d6 0e6 076 056 095 065 035 0a5 0c5 024 014 044 084 001`,
	33: `0f4 0e4 0d4 0c4 0b4 0a4 094 084 074 064 054 044 034 024 014 004`,
}

// synthesisWindow is the first half of the polyphase filter's window, times 65,536.
var synthesisWindow = [257]int32{
	0, -1, -1, -1, -1, -1, -1, -2, -2, -2, -2, -3, -3, -4, -4, -5,
	-5, -6, -7, -7, -8, -9, -10, -11, -13, -14, -16, -17, -19, -21, -24, -26,
	-29, -31, -35, -38, -41, -45, -49, -53, -58, -63, -68, -73, -79, -85, -91, -97,
	-104, -111, -117, -125, -132, -139, -147, -154, -161, -169, -176, -183, -190, -196, -202, -208,
	213, 218, 222, 225, 227, 228, 228, 227, 224, 221, 215, 208, 200, 189, 177, 163,
	146, 127, 106, 83, 57, 29, -2, -36, -72, -111, -153, -197, -244, -294, -347, -401,
	-459, -519, -581, -645, -711, -779, -848, -919, -991, -1064, -1137, -1210, -1283, -1356, -1428, -1498,
	-1567, -1634, -1698, -1759, -1817, -1870, -1919, -1962, -2001, -2032, -2057, -2075, -2085, -2087, -2080, -2063,
	2037, 2000, 1952, 1893, 1822, 1739, 1644, 1535, 1414, 1280, 1131, 970, 794, 605, 402, 185,
	-45, -288, -545, -814, -1095, -1388, -1692, -2006, -2330, -2663, -3004, -3351, -3705, -4063, -4425, -4788,
	-5153, -5517, -5879, -6237, -6589, -6935, -7271, -7597, -7910, -8209, -8491, -8755, -8998, -9219, -9416, -9585,
	-9727, -9838, -9916, -9959, -9966, -9935, -9863, -9750, -9592, -9389, -9139, -8840, -8492, -8092, -7640, -7134,
	6574, 5959, 5288, 4561, 3776, 2935, 2037, 1082, 70, -998, -2122, -3300, -4533, -5818, -7154, -8540,
	-9975, -11455, -12980, -14548, -16155, -17799, -19478, -21189, -22929, -24694, -26482, -28289, -30112, -31947, -33791, -35640,
	-37489, -39336, -41176, -43006, -44821, -46617, -48390, -50137, -51853, -53534, -55178, -56778, -58333, -59838, -61289, -62684,
	-64019, -65290, -66494, -67629, -68692, -69679, -70590, -71420, -72169, -72835, -73415, -73908, -74313, -74630, -74856, -74992,
	75038,
}
