//go:build !unix

package output

import "io/fs"

func hasOtherNames(fs.FileInfo) bool { return false }
