//go:build !linux

package importer

import "io/fs"

// stampOf gives zero, so files are compared by content.
func stampOf(fs.FileInfo) stamp { return stamp{} }
