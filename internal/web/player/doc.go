// Package player is the console within a web page.
//
// It is the shell, the session, the VM and the five reference domains of the command, built with GOOS=js. A browser
// has no processes, so the domains run in the page, and the browser's own engine runs the translated game.
//
// All that touches the browser is the page's JavaScript, in ../page: it draws a finished frame, plays finished
// samples, and reports input and each refresh of the display. page_js.go is the whole of that boundary, and
// ../page/types.d.ts is the same boundary from the other side.
package player
