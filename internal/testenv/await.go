package testenv

import (
	"fmt"
	"testing"
	"time"
)

// Await repeats a check until it passes, and fails the test with its last error when the patience runs out.
func Await(t testing.TB, patience time.Duration, check func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if err := check(); err == nil {
			return
		} else if time.Since(start) > patience {
			t.Fatal(err)
		}
	}
}

// AwaitCondition is Await for a check that can only say yes or no.
func AwaitCondition(t testing.TB, patience time.Duration, what string, met func() bool) {
	t.Helper()
	Await(t, patience, func() error {
		if met() {
			return nil
		}
		return fmt.Errorf("gave up waiting: %s", what)
	})
}
