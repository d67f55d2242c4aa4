#!/bin/sh
# Usage: dist.sh DIR
# Writes this platform's release archive into DIR, and its checksum beside it in SHA256SUMS.
set -eu
out=$1

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

scripts/build.sh "$stage/release" -trimpath
for plugin in prometeu-gfx-glfw prometeu-audio-beep; do
	if ! [ -f "$stage/release/$plugin$(go env GOEXE)" ]; then
		echo "dist: a release must have $plugin" >&2
		exit 1
	fi
done
cp -R README.md docs examples "$stage/release/"
mkdir "$stage/release/internal"
cp -R internal/games "$stage/release/internal/"

version=$("$stage/release/prometeu" version --short)
name=prometeu-$version-$(go env GOOS)-$(go env GOARCH)
mv "$stage/release" "$stage/$name"

checksum() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}
mkdir -p "$out"
tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
(cd "$out" && checksum prometeu-*.tar.gz >SHA256SUMS)
echo "Wrote $out/$name.tar.gz and $out/SHA256SUMS"
