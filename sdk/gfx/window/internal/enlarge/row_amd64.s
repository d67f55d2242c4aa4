#include "textflag.h"

#define BROADCAST(value, vector, low) \
	MOVL         value, AX; \
	VMOVD        AX, low; \
	VPBROADCASTD low, vector

// ADD_BITS moves some bits of the pixels in Y0 to their place in the wide pixels in Y1.
#define ADD_BITS(shift, distance, mask) \
	shift distance, Y0, Y2; \
	VPAND mask, Y2, Y2; \
	VPOR  Y2, Y1, Y1

// func rowAVX2(target *uint32, pixels *gfx.Color, groups int, sources *uint8, scale int)
TEXT ·rowAVX2(SB), NOSPLIT, $0-40
	MOVQ target+0(FP), DI
	MOVQ pixels+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ sources+24(FP), BX
	MOVQ scale+32(FP), DX
	BROADCAST($0xF80000, Y8, X8)
	BROADCAST($0x0700F8, Y9, X9)
	BROADCAST($0x00FC00, Y10, X10)
	BROADCAST($0x000300, Y11, X11)
	BROADCAST($0x000007, Y12, X12)

group:
	VPMOVZXWD (SI), Y0
	VPXOR     Y1, Y1, Y1
	ADD_BITS(VPSLLD, $8, Y8)  // red
	ADD_BITS(VPSLLD, $3, Y9)  // red's top bits again, and blue
	ADD_BITS(VPSLLD, $5, Y10) // green
	ADD_BITS(VPSRLD, $1, Y11) // green's top bits again
	ADD_BITS(VPSRLD, $2, Y12) // blue's top bits again
	XORL      AX, AX

copies:
	VPMOVZXBD (BX)(AX*8), Y2
	VPERMD    Y1, Y2, Y2
	VMOVDQU   Y2, (DI)
	ADDQ      $32, DI
	INCQ      AX
	CMPQ      AX, DX
	JL        copies
	ADDQ      $16, SI
	DECQ      CX
	JNZ       group
	VZEROUPPER
	RET
