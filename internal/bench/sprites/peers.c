// Usage: peers pixman|sdl 16|32 SIDE TINT SCALE TURNED ROUNDS <sprite >frame
//
// Draws the scene of sprites.go on a frame of 16 or 32 bits a pixel. The sprite is RGBA. It writes the frame after one round,
// as XRGB, and then the nanoseconds of the fastest round.
#include <SDL.h>
#include <math.h>
#include <pixman.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, COUNT = 200, BACKGROUND = 0x406080 };

static int side, tint, scale, turned;
static pixman_image_t *target, *source, *mask;
static SDL_Renderer *renderer;
static SDL_Texture *texture;

static void open_pixman(SDL_Surface *frame, const uint8_t *rgba) {
	uint32_t *premultiplied = malloc(4 * side * side);
	for (int i = 0; i < side * side; i++, rgba += 4) {
		uint32_t a = rgba[3];
		premultiplied[i] = a << 24 | rgba[0] * a / 255 << 16 | rgba[1] * a / 255 << 8 | rgba[2] * a / 255;
	}
	pixman_format_code_t format = frame->format->BitsPerPixel == 16 ? PIXMAN_r5g6b5 : PIXMAN_x8r8g8b8;
	target = pixman_image_create_bits(format, WIDTH, HEIGHT, frame->pixels, frame->pitch);
	source = pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, premultiplied, 4 * side);
	pixman_image_set_filter(source, PIXMAN_FILTER_NEAREST, NULL, 0);
	pixman_transform_t shrink;
	pixman_transform_init_scale(&shrink, pixman_fixed_1 / scale, pixman_fixed_1 / scale);
	pixman_image_set_transform(source, &shrink);
	if (tint != 0xFFFFFF) {
		pixman_color_t color = {(tint >> 16) * 257, (tint >> 8 & 255) * 257, (tint & 255) * 257, 0xFFFF};
		mask = pixman_image_create_solid_fill(&color);
		pixman_image_set_component_alpha(mask, 1);
	}
}

static void draw_pixman(int x, int y, double angle) {
	int reach = side * scale / 2;
	if (turned) {
		double c = cos(angle) / scale, s = sin(angle) / scale;
		reach = ceil(reach * (fabs(c) + fabs(s)) * scale);
		struct pixman_f_transform exact = {{{c, s, side / 2 - reach * (c + s)}, {-s, c, side / 2 - reach * (c - s)}, {0, 0, 1}}};
		pixman_transform_t turn;
		pixman_transform_from_pixman_f_transform(&turn, &exact);
		pixman_image_set_transform(source, &turn);
	}
	if (mask) { // A mask's channels would thin the alpha too, so a tint takes two passes.
		pixman_image_composite32(PIXMAN_OP_OUT_REVERSE, source, NULL, target, 0, 0, 0, 0, x - reach, y - reach, 2 * reach, 2 * reach);
	}
	pixman_op_t op = mask ? PIXMAN_OP_ADD : PIXMAN_OP_OVER;
	pixman_image_composite32(op, source, mask, target, 0, 0, 0, 0, x - reach, y - reach, 2 * reach, 2 * reach);
}

static void open_sdl(SDL_Surface *frame, uint8_t *rgba) {
	SDL_Surface *sprite = SDL_CreateRGBSurfaceWithFormatFrom(rgba, side, side, 32, 4 * side, SDL_PIXELFORMAT_RGBA32);
	renderer = SDL_CreateSoftwareRenderer(frame);
	texture = SDL_CreateTextureFromSurface(renderer, SDL_ConvertSurfaceFormat(sprite, SDL_PIXELFORMAT_ARGB8888, 0));
	SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
	SDL_SetTextureColorMod(texture, tint >> 16, tint >> 8, tint);
}

static void draw_sdl(int x, int y, double angle) {
	SDL_Rect where = {x - side * scale / 2, y - side * scale / 2, side * scale, side * scale};
	if (turned) {
		SDL_RenderCopyEx(renderer, texture, NULL, &where, angle * 180 / M_PI, NULL, SDL_FLIP_NONE);
	} else {
		SDL_RenderCopy(renderer, texture, NULL, &where);
	}
}

int main(int count, char **args) {
	if (count != 8) return 2;
	int is_pixman = strcmp(args[1], "pixman") == 0, depth = atoi(args[2]), rounds = atoi(args[7]);
	side = atoi(args[3]), tint = atoi(args[4]), scale = atoi(args[5]), turned = atoi(args[6]);
	uint8_t *rgba = malloc(4 * side * side);
	if (fread(rgba, 4 * side, side, stdin) != (size_t)side) return 1;
	SDL_Surface *frame = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, depth, depth == 16 ? SDL_PIXELFORMAT_RGB565 : SDL_PIXELFORMAT_RGB888);
	SDL_FillRect(frame, NULL, SDL_MapRGB(frame->format, BACKGROUND >> 16, BACKGROUND >> 8 & 255, BACKGROUND & 255));
	is_pixman ? open_pixman(frame, rgba) : open_sdl(frame, rgba);
	double fastest = INFINITY;
	for (int round = 0; round < rounds; round++) {
		uint64_t start = SDL_GetPerformanceCounter();
		for (int i = 0; i < COUNT; i++) (is_pixman ? draw_pixman : draw_sdl)(40 + i * 67 % 240, 40 + i * 29 % 100, 0.1 + i * 0.37);
		if (renderer) SDL_RenderFlush(renderer);
		fastest = fmin(fastest, (SDL_GetPerformanceCounter() - start) * 1e9 / SDL_GetPerformanceFrequency());
		if (round == 0) fwrite(SDL_ConvertSurfaceFormat(frame, SDL_PIXELFORMAT_RGB888, 0)->pixels, 4 * WIDTH, HEIGHT, stdout);
	}
	printf("%.0f", fastest);
	return 0;
}
