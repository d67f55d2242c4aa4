#!/bin/sh
# Usage: dist.sh DIR
# Writes the release archives for this platform and for Windows into DIR, and their checksums beside them in SHA256SUMS.
# Each has the runtime of every target.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
host=$(go env GOOS)/$(go env GOARCH)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

TARGET=$host scripts/build.sh "$stage/host" -trimpath
TARGET=windows/amd64 scripts/build.sh "$stage/windows" -trimpath
scripts/build-runtime.sh "$stage/host" web
cp -R "$stage/windows/prometeu-runtimes" "$stage/host/"
cp -R "$stage/host/prometeu-runtimes" "$stage/windows/"
if grep . "$stage"/host/prometeu-runtimes/*/lacks.txt 2>/dev/null >&2; then
	echo "dist: a release must have those plugins" >&2
	exit 1
fi
version=$("$stage/host/prometeu" version --short)

# Usage: complete FOLDER OS/ARCH   Adds the papers, and gives the folder the release's name, which it leaves in $name.
complete() {
	cp -R README.md CHANGELOG.md LICENSE docs examples "$stage/$1/"
	mkdir "$stage/$1/internal"
	cp -R internal/games "$stage/$1/internal/"
	scripts/notices.sh "$2" ./cmd/prometeu ./cmd/prometeu-launcher ./cmd/prometeu-gfx-glfw ./cmd/prometeu-audio-beep >"$stage/$1/NOTICES.txt"
	name=prometeu-$version-$(echo "$2" | tr / -)
	mv "$stage/$1" "$stage/$name"
}

complete host "$host"
tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
echo "Wrote $out/$name.tar.gz"

complete windows windows/amd64
rm -f "$out/$name.zip"
(cd "$stage" && zip -qr "$out/$name.zip" "$name")
echo "Wrote $out/$name.zip"

checksum() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}
(cd "$out" && checksum prometeu-*.tar.gz prometeu-*.zip >SHA256SUMS)
echo "Wrote $out/SHA256SUMS"
