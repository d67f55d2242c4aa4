#include "go_asm.h"
#include "textflag.h"

// Each kernel goes down one strip of 16 columns after another: a strip's row is one register.
//
//	DI   the top of the strip     CX   columns left, the strip's included
//	R8   the row in the strip     R9   rows left in the strip
//	DX   the area's height        Y15  all ones in the lanes that are inside the area

#define FRAME_ROW (2*const_Width)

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
	ADDQ      $FRAME_ROW, R8; \
	DECQ      R9; \
	JNZ       row

#define NEXT_STRIP(strip) \
	ADDQ $32, DI; \
	SUBQ $16, CX; \
	JG   strip; \
	VZEROUPPER; \
	RET

// func fillAVX2(target *Color, width, height int, color Color)
TEXT ·fillAVX2(SB), NOSPLIT, $0-26
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVWLZX      color+24(FP), AX
	VMOVD        AX, X1
	VPBROADCASTW X1, Y1

strip:
	START_STRIP

row:
	PAINT_ROW(Y1, Y15, row)
	NEXT_STRIP(strip)

// func blendAVX2(target *Color, width, height int, pixels *Color, alpha *uint8, rowStep int, mirrored bool)
//
// AX is the index in the image of the strip's row.
TEXT ·blendAVX2(SB), NOSPLIT, $0-49
	MOVQ target+0(FP), DI
	MOVQ width+8(FP), CX
	MOVQ height+16(FP), DX
	MOVQ pixels+24(FP), SI
	MOVQ alpha+32(FP), BX
	MOVQ rowStep+40(FP), R10
	CMPB mirrored+48(FP), $0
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

// func fadeAVX2(target *Color, width, height int, by *fading)
TEXT ·fadeAVX2(SB), NOSPLIT, $0-32
	MOVQ         target+0(FP), DI
	MOVQ         width+8(FP), CX
	MOVQ         height+16(FP), DX
	MOVQ         by+24(FP), SI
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
