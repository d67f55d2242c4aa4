#!/bin/sh
# Usage: build-runtime.sh DIR TARGET [GO BUILD FLAGS...]
# Builds what bundles for a target (web, or OS/ARCH) are made of, into DIR/prometeu-runtimes/.
# A native target's programs stay in bin/programs/, so that Go can tell when they needn't be linked again.
set -eu
target=$2
name=$(echo "$target" | tr / -)
out=$1/prometeu-runtimes/$name
shift 2
mkdir -p "$out"

# Usage: replace FILE COMMAND...   Makes the command's output the file. One that would stay the same is left untouched.
replace() {
	file=$1
	shift
	"$@" >"$file.$$" || { rm "$file.$$" && exit 1; }
	if cmp -s "$file.$$" "$file"; then rm "$file.$$"; else mv "$file.$$" "$file"; fi
}

if [ "$target" = web ]; then
	scripts/build-web.sh "$out"
	replace "$out/NOTICES.txt" scripts/notices.sh js/wasm ./cmd/prometeu-web
	exit
fi

programs=bin/programs/$name
exe= windowed=
case $target in windows/*) exe=.exe windowed=-H=windowsgui ;; esac
packed=$programs/prometeu-player$exe lacks=

scripts/go-build.sh "$target" 0 "$windowed" -o "$out/" "$@" ./cmd/prometeu-launcher
scripts/go-build.sh "$target" 0 "$windowed" -o "$programs/" "$@" ./cmd/prometeu-player

# Usage: buildable PLUGIN LIBRARIES
buildable() {
	if [ "$target" = "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ]; then
		needs="a C compiler, and cgo switched on"
		[ "$(go env CGO_ENABLED)" = 1 ] || return 1
		needs="pkg-config and the headers of $2"
		[ "${target%/*}" != linux ] || pkg-config --exists $2 2>/dev/null
	elif [ "$target" = windows/amd64 ]; then
		needs="mingw-w64's x86_64-w64-mingw32-gcc"
		command -v x86_64-w64-mingw32-gcc >/dev/null
	else
		needs="to be built on such a machine"
		return 1
	fi
}

for plugin in "prometeu-gfx-glfw gl x11 xcursor xrandr xinerama xi xxf86vm" "prometeu-audio-beep alsa"; do
	program=${plugin%% *}
	if buildable "$program" "${plugin#* }"; then
		scripts/go-build.sh "$target" 1 "" -o "$programs/" "$@" "./cmd/$program"
		packed="$packed $programs/$program$exe"
	else
		echo "Leaving out $program for $target: it needs $needs." >&2
		rm -f "$programs/$program$exe"
		lacks="$lacks $program"
	fi
done

replace "$out/programs.tar.zst" go run ./internal/runtimes/programs/pack $packed
replace "$out/NOTICES.txt" scripts/notices.sh "$target" ./cmd/prometeu-launcher ./cmd/prometeu-player ./cmd/prometeu-gfx-glfw ./cmd/prometeu-audio-beep
if [ -n "$lacks" ]; then echo $lacks >"$out/lacks.txt"; else rm -f "$out/lacks.txt"; fi
