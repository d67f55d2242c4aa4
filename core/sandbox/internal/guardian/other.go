//go:build !linux

package guardian

import "os"

// Watch does nothing on this system.
func Watch(Duty) error { return nil }

// Forget does nothing on this system.
func Forget(Duty) {}

// WatchTerminal only calls change on this system.
func WatchTerminal(_ *os.File, _ string, change func() error) (release func(), err error) {
	return func() {}, change()
}
