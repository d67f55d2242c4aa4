package storage

import "errors"

// A browser has no disk, so a console there opens no workspace.
func makeScratch() (string, error) { return "", errors.ErrUnsupported }
func removeScratch(string) error   { return errors.ErrUnsupported }
