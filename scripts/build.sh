#!/bin/sh
# Usage: build.sh DIR [GO BUILD FLAGS...]
# Builds the command into DIR, then each cgo plugin that this machine has the headers for.
set -eu
out=$1
shift
# Bundles carry these programs, and Go's stack traces don't need the debug information.
set -- -ldflags='-s -w' "$@"

CGO_ENABLED=0 go build -o "$out/" "$@" ./cmd/prometeu

# Usage: buildable PLUGIN LIBRARIES
buildable() {
	if [ "$(go env CGO_ENABLED)" != 1 ]; then
		echo "Leaving out $1: it needs a C compiler, and cgo switched on." >&2
		return 1
	fi
	if [ "$(go env GOOS)" = linux ] && ! pkg-config --exists $2 2>/dev/null; then
		echo "Leaving out $1: it needs pkg-config and the headers of $2." >&2
		return 1
	fi
}

if buildable prometeu-gfx-glfw "gl x11 xcursor xrandr xinerama xi xxf86vm"; then
	go build -o "$out/" "$@" ./cmd/prometeu-gfx-glfw
fi
if buildable prometeu-audio-beep alsa; then
	go build -o "$out/" "$@" ./cmd/prometeu-audio-beep
fi
