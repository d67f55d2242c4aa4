#!/bin/sh
# Usage: install.sh [DIR]
# Puts the command and its plugins side by side in DIR; by default, where go install would.
set -eu

folder=${1:-$(go env GOBIN)}
if [ -z "$folder" ]; then
	gopath=$(go env GOPATH)
	folder=${gopath%%:*}/bin
fi

scripts/build.sh "$folder"
echo "Installed prometeu in $folder"
case :$PATH: in
*:"$folder":*) ;;
*) echo "That folder is not on your PATH. To add it:  export PATH=\"$folder:\$PATH\"" ;;
esac
