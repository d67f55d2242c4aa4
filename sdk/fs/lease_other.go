//go:build !linux

package fs

import "io/fs"

func (l *Lease) announce() {}

func (l *Lease) abandoned(_ string, temp fs.DirEntry) bool { return isStale(temp) }
