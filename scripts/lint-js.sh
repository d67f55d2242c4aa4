#!/bin/sh
# Checks the types of the web page's JavaScript, and lints it. The pinned tools go in a hidden folder, where Go doesn't look.
set -eu
command -v npm >/dev/null || { echo "lint-js.sh: this needs Node.js 26, from https://nodejs.org" >&2 && exit 1; }
tools=bin/.lint-js
mkdir -p "$tools"
if ! cmp -s scripts/lint-js/package-lock.json "$tools/installed"; then
	cp scripts/lint-js/package*.json "$tools/"
	npm ci --silent --no-audit --no-fund --ignore-scripts --prefix "$tools"
	cp scripts/lint-js/package-lock.json "$tools/installed"
fi
cp scripts/lint-js/eslint.config.mjs "$tools/"
"$tools/node_modules/.bin/tsc" --project internal/web/page/jsconfig.json
"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.mjs" internal/web/page/*.js
