// Package guardian cleans up after a core that could not do so itself.
//
// The guardian is this executable again, in a session of its own, reading a
// pipe from the core. The core writes a line when it takes on a [Duty] and
// another when it has done it. However the core ends, the pipe closes, and the
// guardian does what is left. It runs only while there are duties, and only on
// Linux.
package guardian

// Duty is one thing to undo: a word, a space and its details.
type Duty string

// Folder is the duty to remove a folder.
func Folder(dir string) Duty { return Duty("folder " + dir) }
