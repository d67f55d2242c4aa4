#include "go_asm.h"
#include "textflag.h"

// Each kernel goes down one strip of 16 columns after another: a strip's row is one register.
//
//	DI   the top of the strip     CX   columns left, the strip's included
//	R8   the row in the strip     R9   rows left in the strip
//	DX   the area's height        Y15  all ones in the lanes that are inside the area
//	R11  the target's stride, in bytes

DATA lanes<>+0(SB)/8, $0x0003000200010000
DATA lanes<>+8(SB)/8, $0x0007000600050004
DATA lanes<>+16(SB)/8, $0x000B000A00090008
DATA lanes<>+24(SB)/8, $0x000F000E000D000C
GLOBL lanes<>(SB), RODATA|NOPTR, $32

DATA reverseBytes<>+0(SB)/8, $0x08090A0B0C0D0E0F
DATA reverseBytes<>+8(SB)/8, $0x0001020304050607
GLOBL reverseBytes<>(SB), RODATA|NOPTR, $16

DATA reverseWords<>+0(SB)/8, $0x09080B0A0D0C0F0E
DATA reverseWords<>+8(SB)/8, $0x0100030205040706
GLOBL reverseWords<>(SB), RODATA|NOPTR, $16

#define START_STRIP \
	VMOVD        CX, X15; \
	VPBROADCASTW X15, Y15; \
	VPCMPGTW     lanes<>(SB), Y15, Y15; \
	MOVQ         DI, R8; \
	MOVQ         DX, R9

// PAINT_ROW stores the pixels whose mask has its top bits set, and goes on to the next row.
#define PAINT_ROW(pixels, mask, row) \
	VMOVDQU   (R8), Y0; \
	VPBLENDVB mask, pixels, Y0, Y0; \
	VMOVDQU   Y0, (R8); \
	ADDQ      R11, R8; \
	DECQ      R9; \
	JNZ       row

#define NEXT_STRIP(strip) \
	ADDQ $32, DI; \
	SUBQ $16, CX; \
	JG   strip; \
	VZEROUPPER; \
	RET

// func fillAVX2(target *Color, width, height, stride int, color Color)
TEXT ·fillAVX2(SB), NOSPLIT, $0-34
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVQ         stride+24(FP), R11
	SHLQ         $1, R11
	MOVWLZX      color+32(FP), AX
	VMOVD        AX, X1
	VPBROADCASTW X1, Y1

	// A whole strip needs no mask, and isn't read.
strip:
	CMPQ CX, $16
	JLT  last
	MOVQ DI, R8
	MOVQ DX, R9

wholeRow:
	VMOVDQU Y1, (R8)
	ADDQ    R11, R8
	DECQ    R9
	JNZ     wholeRow
	NEXT_STRIP(strip)

last:
	START_STRIP

row:
	PAINT_ROW(Y1, Y15, row)
	VZEROUPPER
	RET

// func stampAVX2(target *Color, width, height, stride int, pixels *Color, alpha *uint8, rowStep int, mirrored bool)
//
// AX is the index in the image of the strip's row.
TEXT ·stampAVX2(SB), NOSPLIT, $0-57
	MOVQ target+0(FP), DI
	MOVQ width+8(FP), CX
	MOVQ height+16(FP), DX
	MOVQ stride+24(FP), R11
	SHLQ $1, R11
	MOVQ pixels+32(FP), SI
	MOVQ alpha+40(FP), BX
	MOVQ rowStep+48(FP), R10
	CMPB mirrored+56(FP), $0
	JNE  mirror

strip:
	START_STRIP
	XORL AX, AX

row:
	VPMOVSXBW (BX)(AX*1), Y2
	VPAND     Y15, Y2, Y2
	VMOVDQU   (SI)(AX*2), Y1
	ADDQ      R10, AX
	PAINT_ROW(Y1, Y2, row)
	ADDQ      $32, SI
	ADDQ      $16, BX
	NEXT_STRIP(strip)

mirror:
	VMOVDQU        reverseBytes<>(SB), X14
	VBROADCASTI128 reverseWords<>(SB), Y13

mirroredStrip:
	START_STRIP
	XORL AX, AX

mirroredRow:
	VMOVDQU   -15(BX)(AX*1), X2
	VPSHUFB   X14, X2, X2
	VPMOVSXBW X2, Y2
	VPAND     Y15, Y2, Y2
	VPERMQ    $0x4E, -30(SI)(AX*2), Y1
	VPSHUFB   Y13, Y1, Y1
	ADDQ      R10, AX
	PAINT_ROW(Y1, Y2, mirroredRow)
	SUBQ      $32, SI
	SUBQ      $16, BX
	NEXT_STRIP(mirroredStrip)

// FADE_CHANNEL divides by 255 as (n * 0x8081) >> 23, which is exact for 16 bits.
#define FADE_CHANNEL(channel, addend) \
	VPMULLW  Y10, channel, channel; \
	VPADDW   addend, channel, channel; \
	VPMULHUW Y14, channel, channel; \
	VPSRLW   $7, channel, channel

// func fadeAVX2(target *Color, width, height, stride int, by *fading)
TEXT ·fadeAVX2(SB), NOSPLIT, $0-40
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVQ         stride+24(FP), R11
	SHLQ         $1, R11
	MOVQ         by+32(FP), SI
	VPBROADCASTW fading_keep(SI), Y10
	VPBROADCASTW fading_red(SI), Y11
	VPBROADCASTW fading_green(SI), Y12
	VPBROADCASTW fading_blue(SI), Y13
	MOVL         $0x8081, AX
	VMOVD        AX, X14
	VPBROADCASTW X14, Y14

strip:
	START_STRIP

row:
	VMOVDQU (R8), Y0
	VPSRLW  $11, Y0, Y1
	VPSLLW  $5, Y0, Y2
	VPSRLW  $10, Y2, Y2
	VPSLLW  $11, Y0, Y3
	VPSRLW  $11, Y3, Y3
	FADE_CHANNEL(Y1, Y11)
	FADE_CHANNEL(Y2, Y12)
	FADE_CHANNEL(Y3, Y13)
	VPSLLW  $11, Y1, Y1
	VPSLLW  $5, Y2, Y2
	VPOR    Y2, Y1, Y1
	VPOR    Y3, Y1, Y1
	PAINT_ROW(Y1, Y15, row)
	NEXT_STRIP(strip)

#define SPLAT(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTW x, y

// mixConstants has each word twice, since a broadcast of 32 bits is only a load.
DATA mixConstants<>+0(SB)/8, $0x003F003F001F001F
DATA mixConstants<>+8(SB)/8, $0x0080008000FF00FF
DATA mixConstants<>+16(SB)/4, $0x01010101
GLOBL mixConstants<>(SB), RODATA|NOPTR, $20

// OVER_255 is (n + 128) * 257 >> 16, which equals over255 for any product of two bytes.
#define OVER_255(n) \
	VPADDW   Y13, n, n; \
	VPMULHUW Y14, n, n

#define SCALE(by, n) \
	VPMULLW by, n, n; \
	OVER_255(n)

// SPLIT leaves blue where the pixels were.
#define SPLIT(pixels, red, green) \
	VPSRLW $11, pixels, red; \
	VPSRLW $5, pixels, green; \
	VPAND  Y11, green, green; \
	VPAND  Y10, pixels, pixels

#define TINT(field, channel) \
	VPBROADCASTW field(R13), Y7; \
	SCALE(Y7, channel)

// DARKEN widens a new channel, and multiplies it by the old one.
#define DARKEN(up, down, old, new) \
	VPSRLW $down, new, Y7; \
	VPSLLW $up, new, new; \
	VPOR   Y7, new, new; \
	SCALE(old, new)

// WEIGH moves old toward new by Y7, a weight out of 32768. That is near enough to its 255ths to round as they do.
#define WEIGH(old, new) \
	VPSUBW    old, new, new; \
	VPMULHRSW Y7, new, new; \
	VPADDW    new, old, old

#define WEIGH_ALL \
	VPMULLW Y14, Y0, Y7; \
	VPSRLW  $1, Y7, Y7; \
	WEIGH(Y5, Y2); \
	WEIGH(Y6, Y3); \
	WEIGH(Y4, Y1)

// JOIN_ROW stores the old pixels' channels, and goes on to the next row.
#define JOIN_ROW(row) \
	VPSLLW  $11, Y5, Y5; \
	VPSLLW  $5, Y6, Y6; \
	VPOR    Y5, Y4, Y4; \
	VPOR    Y6, Y4, Y4; \
	VMOVDQU Y4, (R8); \
	ADDQ    R10, AX; \
	ADDQ    R11, R8; \
	DECQ    R9; \
	JNZ     row

// DIVIDE is for eight of the words in Y0 and Y7. They are small enough for a float's quotient to have the right whole part.
#define DIVIDE(unpack, quotient) \
	unpack     Y6, Y0, quotient; \
	unpack     Y6, Y7, Y8; \
	VCVTDQ2PS  quotient, quotient; \
	VCVTDQ2PS  Y8, Y8; \
	VDIVPS     Y8, quotient, quotient; \
	VCVTTPS2DQ quotient, quotient

// func mixAVX2(target *Color, width, height, stride int, m *mixing)
//
// One loop serves every brush: the branches are the same for each row, so they cost next to nothing.
//
//	SI, BX  the strip's pixels and alphas     AX   the row's index in them       R10  the row step
//	R12     the steps                         R13  the brush                     R14  the row's alphas, in a canvas
//	Y0      the new pixels' weights           Y1   the new pixels, then blue     Y2, Y3  their red and green
//	Y4      the old pixels, then blue         Y5, Y6  their red and green        Y9   the brush's alpha
//	Y10 to Y14  31, 63, 255, 128 and 257
TEXT ·mixAVX2(SB), NOSPLIT, $8-40
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVQ         stride+24(FP), R11
	SHLQ         $1, R11
	MOVQ         m+32(FP), R8
	MOVQ         mixing_pixels(R8), SI
	MOVQ         mixing_alpha(R8), BX
	MOVQ         mixing_rowStep(R8), R10
	MOVQ         mixing_steps(R8), R12
	MOVQ         mixing_brush(R8), R13
	MOVQ         mixing_targetAlpha(R8), R14
	MOVQ         R14, stripAlpha-8(SP)
	VPBROADCASTW brush_alpha(R13), Y9
	VPBROADCASTD mixConstants<>+0(SB), Y10
	VPBROADCASTD mixConstants<>+4(SB), Y11
	VPBROADCASTD mixConstants<>+8(SB), Y12
	VPBROADCASTD mixConstants<>+12(SB), Y13
	VPBROADCASTD mixConstants<>+16(SB), Y14

strip:
	START_STRIP
	MOVQ stripAlpha-8(SP), R14
	XORL AX, AX

row:
	TESTQ     $const_mixMirrored, R12
	JNZ       mirrored
	VPMOVZXBW (BX)(AX*1), Y0
	VMOVDQU   (SI)(AX*2), Y1

loaded:
	VMOVDQU (R8), Y4
	TESTQ   $const_mixHard, R12
	JZ      soft
	VPSLLW  $8, Y0, Y0
	VPSRAW  $15, Y0, Y0
	VPAND   Y12, Y0, Y0

soft:
	SCALE(Y9, Y0)
	VPAND Y15, Y0, Y0
	TESTQ $(const_mixDithered|const_mixOnCanvas), R12
	JNZ   dithered

weighed:
	SPLIT(Y1, Y2, Y3)
	SPLIT(Y4, Y5, Y6)
	TESTQ $const_mixTinted, R12
	JZ    tinted
	TINT(brush_red, Y2)
	TINT(brush_green, Y3)
	TINT(brush_blue, Y1)

tinted:
	TESTQ $(const_mixAdd|const_mixMultiply), R12
	JNZ   add

normal:
	WEIGH_ALL

store:
	JOIN_ROW(row)

	ADDQ  $16, stripAlpha-8(SP)
	ADDQ  $32, SI
	ADDQ  $16, BX
	TESTQ $const_mixMirrored, R12
	JZ    next
	SUBQ  $64, SI
	SUBQ  $32, BX

next:
	NEXT_STRIP(strip)

mirrored:
	VMOVDQU        -15(BX)(AX*1), X0
	VPSHUFB        reverseBytes<>(SB), X0, X0
	VPMOVZXBW      X0, Y0
	VBROADCASTI128 reverseWords<>(SB), Y7
	VPERMQ         $0x4E, -30(SI)(AX*2), Y1
	VPSHUFB        Y7, Y1, Y1
	JMP            loaded

dithered:
	TESTQ        $const_mixDithered, R12
	JZ           canvas
	MOVQ         R9, R15
	ANDQ         $3, R15
	SHLQ         $3, R15
	ADDQ         m+32(FP), R15
	VPBROADCASTQ mixing_dither(R15), Y7
	VPAND        Y7, Y0, Y0
	TESTQ        $const_mixOnCanvas, R12
	JZ           weighed

	// This is surface.cover. Y5 is the alpha under, and Y7 the total.
canvas:
	VPMOVZXBW    (R14), Y5
	VPXOR        Y12, Y0, Y7
	SCALE(Y5, Y7)
	VPADDW       Y0, Y7, Y7
	VEXTRACTI128 $1, Y7, X8
	VPACKUSWB    X8, X7, X8
	VMOVDQU      X8, (R14)
	ADDQ         stride+24(FP), R14
	VPXOR        Y6, Y6, Y6
	VPCMPEQW     Y6, Y5, Y5
	VPCMPGTW     Y6, Y0, Y8
	VPAND        Y8, Y5, Y5
	VPANDN       Y4, Y5, Y4
	VPMULLW      Y12, Y0, Y0
	VPSRLW       $1, Y7, Y8
	VPADDW       Y8, Y0, Y0
	VPCMPEQW     Y6, Y7, Y8
	VPSUBW       Y8, Y7, Y7 // 0 / 1 in place of 0 / 0
	DIVIDE(VPUNPCKLWD, Y2)
	DIVIDE(VPUNPCKHWD, Y3)
	VPACKUSDW    Y3, Y2, Y0
	JMP          weighed

add:
	TESTQ   $const_mixMultiply, R12
	JNZ     multiply
	SCALE(Y0, Y2)
	SCALE(Y0, Y3)
	SCALE(Y0, Y1)
	VPADDW  Y2, Y5, Y5
	VPADDW  Y3, Y6, Y6
	VPADDW  Y1, Y4, Y4
	VPMINUW Y10, Y5, Y5
	VPMINUW Y11, Y6, Y6
	VPMINUW Y10, Y4, Y4
	JMP     store

multiply:
	DARKEN(3, 2, Y5, Y2)
	DARKEN(2, 4, Y6, Y3)
	DARKEN(3, 2, Y4, Y1)
	JMP normal

// func mixPlainAVX2(target *Color, width, height, stride int, pixels *Color, alpha *uint8, rowStep int)
//
// It is mixAVX2 with none of its steps, for a soft image and a plain brush on the screen.
TEXT ·mixPlainAVX2(SB), NOSPLIT, $0-56
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVQ         stride+24(FP), R11
	SHLQ         $1, R11
	MOVQ         pixels+32(FP), SI
	MOVQ         alpha+40(FP), BX
	MOVQ         rowStep+48(FP), R10
	VPBROADCASTD mixConstants<>+0(SB), Y10
	VPBROADCASTD mixConstants<>+4(SB), Y11
	VPBROADCASTD mixConstants<>+16(SB), Y14

strip:
	START_STRIP
	XORL AX, AX

row:
	VPMOVZXBW (BX)(AX*1), Y0
	VMOVDQU   (SI)(AX*2), Y1
	VMOVDQU   (R8), Y4
	VPAND     Y15, Y0, Y0
	SPLIT(Y1, Y2, Y3)
	SPLIT(Y4, Y5, Y6)
	WEIGH_ALL
	JOIN_ROW(row)
	ADDQ      $32, SI
	ADDQ      $16, BX
	NEXT_STRIP(strip)

// func stretchAVX2(stripPixels *Color, stripAlpha *uint8, pixels *Color, alpha *uint8, lanes *[vectorPixels]uint8, rows *int32, height int)
//
// A shuffle reaches only eight pixels, so each half of the source is shuffled, and Y3 picks between the two.
TEXT ·stretchAVX2(SB), NOSPLIT, $0-56
	MOVQ      stripPixels+0(FP), DI
	MOVQ      stripAlpha+8(FP), R8
	MOVQ      pixels+16(FP), SI
	MOVQ      alpha+24(FP), BX
	MOVQ      lanes+32(FP), CX
	MOVQ      rows+40(FP), R10
	MOVQ      height+48(FP), R9
	VMOVDQU   (CX), X1
	VPMOVZXBW X1, Y2
	VPSLLW    $12, Y2, Y3
	VPSRAW    $15, Y3, Y3
	SPLAT(0x0202, X4, Y4)
	VPMULLW   Y4, Y2, Y2
	SPLAT(0x0100, X4, Y4)
	VPADDW    Y4, Y2, Y2

row:
	MOVLQSX        (R10), AX
	VMOVDQU        (BX)(AX*1), X0
	VPSHUFB        X1, X0, X0
	VMOVDQU        X0, (R8)
	VBROADCASTI128 (SI)(AX*2), Y4
	VBROADCASTI128 16(SI)(AX*2), Y5
	VPSHUFB        Y2, Y4, Y4
	VPSHUFB        Y2, Y5, Y5
	VPBLENDVB      Y3, Y5, Y4, Y4
	VMOVDQU        Y4, (DI)
	ADDQ           $32, DI
	ADDQ           $16, R8
	ADDQ           $4, R10
	DECQ           R9
	JNZ            row
	VZEROUPPER
	RET

// TEXELS takes the whole parts of eight places. The lanes of the two registers are in the order that makes this one shuffle.
#define TEXELS(first, second, whole) \
	VSHUFPS $0xDD, second, first, whole; \
	VPSRLD  $(const_texelBits-32), whole, whole

// func turnAVX2(bandPixels *Color, bandAlpha *uint8, groups, height int, pixels *Color, alpha *uint8, t *turning)
//
// It does a group of eight pixels at a time. Y0 and Y1 hold their u, and Y2 and Y3 their v.
TEXT ·turnAVX2(SB), NOSPLIT, $0-56
	MOVQ         bandPixels+0(FP), DI
	MOVQ         bandAlpha+8(FP), R8
	MOVQ         height+24(FP), R9
	MOVQ         pixels+32(FP), SI
	MOVQ         alpha+40(FP), BX
	MOVQ         t+48(FP), DX
	VPBROADCASTQ turning_uPerGroup(DX), Y10
	VPBROADCASTQ turning_vPerGroup(DX), Y11
	VPBROADCASTD turning_width(DX), Y12
	VPBROADCASTD turning_height(DX), Y13
	VPBROADCASTD turning_stride(DX), Y14
	VPCMPEQD     Y15, Y15, Y15
	VPSRLD       $16, Y15, Y15
	XORL         R10, R10
	XORL         R11, R11

row:
	VMOVQ        R10, X1
	VPBROADCASTQ X1, Y1
	VPADDQ       turning_u(DX), Y1, Y0
	VPADDQ       (turning_u+32)(DX), Y1, Y1
	VMOVQ        R11, X3
	VPBROADCASTQ X3, Y3
	VPADDQ       turning_v(DX), Y3, Y2
	VPADDQ       (turning_v+32)(DX), Y3, Y3
	MOVQ         groups+16(FP), CX

group:
	// A place before the tile has become a great one, so one comparison finds those inside.
	TEXELS(Y0, Y1, Y4)
	TEXELS(Y2, Y3, Y5)
	VPCMPGTD     Y4, Y12, Y6
	VPCMPGTD     Y5, Y13, Y7
	VPAND        Y7, Y6, Y6
	VPXOR        Y9, Y9, Y9
	VPTEST       Y6, Y6
	JZ           next
	VPMADDWD     Y14, Y5, Y5
	VPADDD       Y5, Y4, Y4
	VMOVDQU      Y6, Y7
	VPXOR        Y8, Y8, Y8
	VPGATHERDD   Y6, (SI)(Y4*2), Y8
	VPGATHERDD   Y7, (BX)(Y4*1), Y9
	VPAND        Y15, Y8, Y8
	VPSLLD       $24, Y9, Y9
	VPSRLD       $24, Y9, Y9
	VPACKUSDW    Y9, Y8, Y8
	VPERMQ       $0xD8, Y8, Y8
	VMOVDQU      X8, (DI)
	VEXTRACTI128 $1, Y8, X9
	VPACKUSWB    X9, X9, X9

next:
	VMOVQ  X9, (R8)
	VPADDQ Y10, Y0, Y0
	VPADDQ Y10, Y1, Y1
	VPADDQ Y11, Y2, Y2
	VPADDQ Y11, Y3, Y3
	ADDQ   $16, DI
	ADDQ   $8, R8
	DECQ   CX
	JNZ    group
	ADDQ   turning_uPerRow(DX), R10
	ADDQ   turning_vPerRow(DX), R11
	DECQ   R9
	JNZ    row
	VZEROUPPER
	RET
