#!/bin/sh
# Usage: notices.sh OS/ARCH PACKAGE...
# Prints the licences of all that is linked into some programs. They are read from the
# modules themselves, so they can't fall behind go.mod, and a module with none is an error.
set -eu
export GOOS="${1%/*}" GOARCH="${1#*/}" CGO_ENABLED=1 LC_ALL=C
shift

# Usage: section TITLE FILE
section() {
	printf '\n================================================================================\n%s\n\n' "$1"
	cat "$2"
}

cat <<'TEXT'
Prometeu, and the software of others that is built into it, come under the licences below.

None of that software has been changed. The source of each Go module, those under the Mozilla
Public License included, is at https://MODULE, and `go mod download MODULE@VERSION` fetches it.
TEXT
section Prometeu LICENSE
# Debian keeps Go's licence apart from Go.
go_licence=$(go env GOROOT)/LICENSE
[ -f "$go_licence" ] || go_licence=/usr/share/doc/golang-$(go env GOVERSION | cut -c 3- | cut -d . -f 1,2)-go/copyright
section "Go, with its standard library" "$go_licence"

packages=$(go list -tags grpcnotrace -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' "$@")
echo "$packages" | cut -d '|' -f 1,2 | sort -u | while IFS='|' read -r module root; do
	# A package may have a licence of its own, and so may any folder between it and its module.
	files=$(echo "$packages" | grep -F "$module|" | cut -d '|' -f 3 | while read -r folder; do
		case $module in github.com/go-gl/glfw/*) echo "$folder/glfw" ;; esac # GLFW's own source, in C
		while echo "$folder" && [ "$folder" != "$root" ]; do folder=${folder%/*}; done
	done | sort -u | while read -r folder; do
		ls "$folder" | grep -iE '^((un)?licen[cs]e|copying|notice|patents)' | grep -v '\.go$' | while read -r name; do echo "$folder/$name"; done
	done)
	if [ -z "$files" ]; then
		echo "notices.sh: $module has no licence file" >&2
		exit 1
	fi
	echo "$files" | while read -r file; do section "$module: ${file#"$root"/}" "$file"; done
done

mingw=/usr/share/doc/mingw-w64-common/copyright
if [ "$GOOS" = windows ] && [ -f "$mingw" ]; then
	section "The mingw-w64 runtime" "$mingw"
fi
