#include <stdbool.h>

// Each function that is used: its result, its name without "gl", and its parameters.
#define FUNCTIONS(F) \
	F(void, AttachShader, unsigned, unsigned) \
	F(void, Clear, unsigned) \
	F(void, CompileShader, unsigned) \
	F(unsigned, CreateProgram, void) \
	F(unsigned, CreateShader, unsigned) \
	F(void, GetProgramInfoLog, unsigned, int, int *, char *) \
	F(void, GetProgramiv, unsigned, unsigned, int *) \
	F(void, GetShaderInfoLog, unsigned, int, int *, char *) \
	F(void, GetShaderiv, unsigned, unsigned, int *) \
	F(const char *, GetString, unsigned) \
	F(int, GetUniformLocation, unsigned, const char *) \
	F(void, LinkProgram, unsigned) \
	F(void, Rectf, float, float, float, float) \
	F(void, ShaderSource, unsigned, int, const char **, const int *) \
	F(void, TexImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void *) \
	F(void, TexParameteri, unsigned, unsigned, int) \
	F(void, TexSubImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, const void *) \
	F(void, Uniform1f, int, float) \
	F(void, UseProgram, unsigned) \
	F(void, Viewport, int, int, int, int)

#define FIELD(result, name, ...) result (*name)(__VA_ARGS__);

typedef struct {
	FUNCTIONS(FIELD)
	unsigned program;
} painter;

// function_names lists the painter's functions in their order, with spaces between them.
const char *function_names(void);
void set_function(painter *gl, int index, void *function);

const char *renderer(painter *gl);
bool prepare(painter *gl, const char *fragment_source, int width, int height, char *complaint, int room);
void set_uniform(painter *gl, const char *name, float value);
void draw(painter *gl, const void *pixels, int width, int height, int left, int bottom, int scale);
