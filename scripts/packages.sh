#!/bin/sh
# Usage: packages.sh GROUP...   (build, ship, test, test-targets, bench)
# Installs the system packages that those groups lack. Where it can't, it prints how and still
# succeeds, so that the caller goes on with what can be built.
set -eu

wanted= unpack=
for group in "$@"; do
	case $group in
	build) wanted="$wanted gcc libc6-dev pkg-config libgl-dev libx11-dev libxcursor-dev libxrandr-dev
		libxinerama-dev libxi-dev libxxf86vm-dev libxcb1-dev libasound2-dev" ;;
	test) wanted="$wanted xvfb xauth libgl1-mesa-dri xdotool pulseaudio pulseaudio-utils libasound2-plugins
		pipewire pipewire-pulse wireplumber tmux python3-grpcio vorbis-tools flac lame sox webp tiled chromium firefox-esr neovim"
		unpack=pipewire-alsa ;;
	ship) wanted="$wanted gcc-mingw-w64-x86-64-win32 zip" ;;
	test-targets) wanted="$wanted wine wine64 qemu-user xvfb xauth libgl1-mesa-dri xdotool x11-utils pulseaudio pulseaudio-utils" ;;
	bench) wanted="$wanted lua5.4 luajit love gcc pkg-config libpixman-1-dev libsdl2-dev chromium xvfb xauth libgl1-mesa-dri" ;;
	*) echo "packages.sh: no group is called $group" >&2 && exit 2 ;;
	esac
done

if ! command -v dpkg-query >/dev/null; then
	echo "This is not Debian or Ubuntu. If a step fails, install your system's equivalents of:" $wanted >&2
	exit 0
fi

missing=
for package in $wanted; do
	dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
		missing="$missing $package"
done
# Installing pipewire-alsa would remove pulseaudio, and redirect the machine's sound. The tests need only its library.
for library in /usr/lib/*/alsa-lib /usr/local/lib/alsa-lib; do
	[ ! -e "$library/libasound_module_pcm_pipewire.so" ] || unpack=
done
[ -n "$missing$unpack" ] || exit 0

give_up() {
	echo "$1 Going on without them. To install them, run:" >&2
	echo "    sudo apt-get update && sudo apt-get install -y --no-install-recommends$missing" >&2
	[ -z "$unpack" ] || echo "    sudo $0 test" >&2
	exit 0
}

if [ "$(id -u)" = 0 ]; then
	as_root=
elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
	as_root=sudo
else
	give_up "Some system packages are missing, and installing them takes root."
fi

echo "Installing missing system packages:$missing${unpack:+ $unpack}" >&2
# One unreachable repository fails the update without keeping the others from serving.
$as_root sh -c "apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends$missing >/dev/null" ||
	give_up "The packages could not be installed."

[ -n "$unpack" ] || exit 0
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
(cd "$folder" && apt-get download -qq "$unpack" 2>/dev/null && dpkg-deb --extract ./*.deb . &&
	$as_root install -D -m 644 -t /usr/local/lib/alsa-lib usr/lib/*/alsa-lib/libasound_module_pcm_pipewire.so) ||
	give_up "$unpack could not be unpacked."
