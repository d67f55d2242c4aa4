#!/bin/sh
# Usage: [TARGET=OS/ARCH] build.sh DIR [GO BUILD FLAGS...]
# Builds the command into DIR, with each cgo plugin that this machine has the headers for, and the runtime of its own bundles.
set -eu
out=$1
shift
target=${TARGET:-$(go env GOOS)/$(go env GOARCH)}

scripts/go-build.sh "$target" 0 "" -o "$out/" "$@" ./cmd/prometeu
scripts/build-runtime.sh "$out" "$target" "$@"
programs=bin/programs/$(echo "$target" | tr / -)
for plugin in "$programs"/prometeu-gfx-* "$programs"/prometeu-audio-*; do
	# A running plugin can't be written to, but it can be replaced.
	[ ! -f "$plugin" ] || cmp -s "$plugin" "$out/${plugin##*/}" || cp -f "$plugin" "$out/"
done
