#!/bin/sh
# Usage: install.sh [DIR]
# Puts the command, its plugins and the runtime of every target side by side in DIR; by default, where go install would.
set -eu

folder=${1:-$(go env GOBIN)}
if [ -z "$folder" ]; then
	gopath=$(go env GOPATH)
	folder=${gopath%%:*}/bin
fi

scripts/build.sh "$folder" -trimpath
for target in windows/amd64 web; do
	scripts/build-runtime.sh "$folder" "$target" -trimpath
done
echo "Installed prometeu in $folder"
case :$PATH: in
*:"$folder":*) ;;
*) echo "That folder is not on your PATH. To add it:  export PATH=\"$folder:\$PATH\"" ;;
esac
