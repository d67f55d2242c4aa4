//go:build !linux

package watch

import "os"

func hasWriter(_ *os.File, info os.FileInfo) bool { return writtenLately(info) }
