//go:build cgo

#include <stddef.h>
#include <string.h>

#include "paint.h"

enum {
	GL_TEXTURE_2D = 0x0DE1,
	GL_UNSIGNED_BYTE = 0x1401,
	GL_RENDERER = 0x1F01,
	GL_NEAREST = 0x2600,
	GL_TEXTURE_MAG_FILTER = 0x2800,
	GL_TEXTURE_MIN_FILTER = 0x2801,
	GL_TEXTURE_WRAP_S = 0x2802,
	GL_TEXTURE_WRAP_T = 0x2803,
	GL_COLOR_BUFFER_BIT = 0x4000,
	GL_RGB8 = 0x8051,
	GL_BGRA = 0x80E1,
	GL_CLAMP_TO_EDGE = 0x812F,
	GL_FRAGMENT_SHADER = 0x8B30,
	GL_VERTEX_SHADER = 0x8B31,
	GL_COMPILE_STATUS = 0x8B81,
	GL_LINK_STATUS = 0x8B82,
};

static const char vertex_source[] =
	"#version 120\n"
	"varying vec2 position;\n"
	"void main() {\n"
	"	position = vec2(0.5, -0.5) * gl_Vertex.xy + 0.5;\n"
	"	gl_Position = gl_Vertex;\n"
	"}\n";

#define NAME(result, name, ...) "gl" #name " "

const char *function_names(void) { return FUNCTIONS(NAME); }

void set_function(painter *gl, int index, void *function) {
	memcpy((char *)gl + index * sizeof function, &function, sizeof function);
}

const char *renderer(painter *gl) { return gl->GetString(GL_RENDERER); }

static bool add_shader(painter *gl, unsigned program, unsigned kind, const char *source, char *complaint, int room) {
	int compiled;
	unsigned shader = gl->CreateShader(kind);
	gl->ShaderSource(shader, 1, &source, NULL);
	gl->CompileShader(shader);
	gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	gl->GetShaderInfoLog(shader, room, NULL, complaint);
	gl->AttachShader(program, shader);
	return compiled;
}

bool prepare(painter *gl, const char *fragment_source, int width, int height, char *complaint, int room) {
	unsigned program = gl->CreateProgram();
	if (!add_shader(gl, program, GL_VERTEX_SHADER, vertex_source, complaint, room) ||
		!add_shader(gl, program, GL_FRAGMENT_SHADER, fragment_source, complaint, room)) {
		return false;
	}
	int linked;
	gl->LinkProgram(program);
	gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked) {
		gl->GetProgramInfoLog(program, room, NULL, complaint);
		return false;
	}
	gl->UseProgram(program);
	gl->program = program;

	// The context's default texture is the only one that is needed.
	gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
	gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
	gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
	return true;
}

void set_uniform(painter *gl, const char *name, float value) { gl->Uniform1f(gl->GetUniformLocation(gl->program, name), value); }

void draw(painter *gl, const void *pixels, int width, int height, int left, int bottom, int scale) {
	gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
	gl->Viewport(left, bottom, width * scale, height * scale);
	gl->Clear(GL_COLOR_BUFFER_BIT);
	set_uniform(gl, "scale", scale);
	gl->Rectf(-1, -1, 1, 1);
}
