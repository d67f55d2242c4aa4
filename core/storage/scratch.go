//go:build !js

package storage

import "github.com/prometeu-go/prometeu/core/sandbox"

// The sandbox's folders go with this process, even if that is killed.
func makeScratch() (string, error)      { return sandbox.TempDir() }
func removeScratch(folder string) error { return sandbox.RemoveTempDir(folder) }
