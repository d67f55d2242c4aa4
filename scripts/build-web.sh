#!/bin/sh
# Usage: build-web.sh DIR
# Builds the browser's runtime into DIR: the console as gzipped WebAssembly, and Go's script that starts it.
set -eu
out=$1
mkdir -p "$out"
export GOOS=js GOARCH=wasm GOFLAGS="${GOFLAGS:-} -trimpath -buildvcs=false"

# A player downloads all of it, so JSON has its smaller implementation, and only the code that runs in every frame is inlined.
export GOEXPERIMENT=nojsonv2
module=$(go list -m)
GOFLAGS="$GOFLAGS -gcflags=all=-l"
for package in runtime internal/runtime/... encoding/binary math/... slices image "$module/sdk/gfx" "$module/sdk/audio/..." \
	"$module/sdk/wire" "$module/core/vm" "$module/core/vm/internal/heap" "$module/core/vm/internal/abi"; do
	GOFLAGS="$GOFLAGS -gcflags=$package="
done

# Linking and packing take seconds, so they are left out when no source has changed.
id=$(go list -export -deps -f '{{.BuildID}}' ./cmd/prometeu-web | cksum)
[ "$id" != "$(cat "$out/build-id" 2>/dev/null)" ] || exit 0
go build -ldflags='-s -w' -o "$out/runtime.wasm" ./cmd/prometeu-web
gzip -9n <"$out/runtime.wasm" >"$out/runtime.bin"
rm "$out/runtime.wasm"
cat "$(go env GOROOT)/lib/wasm/wasm_exec.js" >"$out/wasm_exec.js"
echo "$id" >"$out/build-id"
