#!/bin/sh
# Usage: go-build.sh OS/ARCH CGO_ENABLED LINKER_FLAGS [GO BUILD ARGUMENTS...]
# Builds a program as it is shipped. Go's stack traces don't need the debug information, and nothing reads gRPC's traces.
set -eu
if [ "$1" = windows/amd64 ] && [ "$(go env GOHOSTOS)" != windows ]; then
	export CC=x86_64-w64-mingw32-gcc
fi
export GOOS="${1%/*}" GOARCH="${1#*/}" CGO_ENABLED="$2"
linker_flags=$3
shift 3
exec go build -tags grpcnotrace -ldflags="-s -w $linker_flags" "$@"
