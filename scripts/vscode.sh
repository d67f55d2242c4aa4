#!/bin/sh
# Usage: vscode.sh [OUT.vsix]
# Compiles the VS Code extension, and packs it if it is given a name. The work is done in a hidden folder, where Go doesn't look.
set -eu
work=bin/.vscode-extension
mkdir -p "$work"
cp editors/vscode/* LICENSE "$work/"
if ! cmp -s "$work/package-lock.json" "$work/installed"; then
	npm ci --silent --no-audit --no-fund --ignore-scripts --prefix "$work"
	cp "$work/package-lock.json" "$work/installed"
fi
"$work/node_modules/.bin/tsc" --project "$work"
[ $# -gt 0 ] || exit 0
mkdir -p "$(dirname "$1")"
(cd "$work" && node_modules/.bin/vsce package --allow-missing-repository --out packed.vsix >/dev/null)
mv "$work/packed.vsix" "$1"
