#!/bin/sh
# Plays the demo from bin/: in a window, else in the terminal, else headless for a screenshot.
set -eu

if [ -t 0 ] && [ -t 1 ]; then
	exec bin/prometeu run "$@"
fi
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && [ -x bin/prometeu-gfx-glfw ]; then
	# Naming the plugin makes a display that doesn't answer an error, not an endless unseen game.
	status=0
	bin/prometeu run --use gfx=glfw "$@" || status=$?
	[ $status = 1 ] || exit $status
fi

echo "There is no display and no terminal, so the demo plays itself headless for five seconds."
bin/prometeu run --headless --realtime --frames 300 --screenshot bin/demo.png "$@"
echo "Its last frame is in $PWD/bin/demo.png"
