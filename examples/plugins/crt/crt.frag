#version 120

uniform sampler2D screen;
uniform float scale;
varying vec2 position;

const vec2 size = vec2(320.0, 180.0);
const vec2 bulge = vec2(0.020, 0.035);
const float cornerRadius = 7.0;

// light is one of the game's pixels. Squaring it stands in for the tube's gamma, so that light adds up.
vec3 light(vec2 pixel) {
	vec3 color = texture2D(screen, (pixel + 0.5) / size).rgb;
	return color * color;
}

// beam is what one scanline gives to a point. It smears each pixel into the next, and is wider where it is bright.
vec3 beam(vec2 point, float line) {
	float column = floor(point.x);
	vec3 color = mix(light(vec2(column, line)), light(vec2(column + 1.0, line)), smoothstep(0.15, 0.85, point.x - column));
	vec3 offset = (point.y - line) / mix(vec3(0.36), vec3(0.46), color);
	// A small window has too few pixels for scanlines, which would only shimmer.
	return color * mix(vec3(1.0 - abs(point.y - line)), 1.4 * exp(-offset * offset), smoothstep(1.0, 3.0, scale));
}

// grille is the stripes of red, green and blue phosphor.
vec3 grille() {
	return 0.88 + 0.36 * vec3(equal(vec3(floor(mod(gl_FragCoord.x, 3.0))), vec3(0.0, 1.0, 2.0)));
}

void main() {
	vec2 centred = 2.0 * position - 1.0;
	centred *= 1.0 + bulge * centred.yx * centred.yx;
	vec2 point = (centred + 1.0) / 2.0 * size - 0.5;

	vec3 color = (beam(point, floor(point.y)) + beam(point, floor(point.y) + 1.0)) * grille();
	float vignette = 1.0 - 0.22 * dot(centred, centred);
	float beyondGlass = length(max((abs(centred) - 1.0) * size / 2.0 + cornerRadius, 0.0)) - cornerRadius;
	gl_FragColor = vec4(sqrt(color * vignette * clamp(-beyondGlass, 0.0, 1.0)), 1.0);
}
