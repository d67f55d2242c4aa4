#!/bin/sh
# Usage: cross-build.sh OS/ARCH...
# Compiles, for each platform, every package of that platform that neither uses cgo nor imports one that does.
set -eu

# GLFW, OpenGL, ALSA and oto are the only doors to C; the standard library's cgo is optional.
needs_cgo=$(go list -f '{{.ImportPath}} {{if .CgoFiles}}cgo!{{end}} {{join .Deps " "}}' ./... |
	grep -e 'cgo!' -e github.com/go-gl/ -e github.com/ebitengine/oto/ | cut -d ' ' -f 1)

for platform in "$@"; do
	export CGO_ENABLED=0 GOOS="${platform%/*}" GOARCH="${platform#*/}"
	go build $(go list -e -f '{{if .GoFiles}}{{.ImportPath}}{{end}}' ./... | grep -vxF "$needs_cgo")
done
