package host

import (
	"testing"
	"time"
)

func TestCrashLog(t *testing.T) {
	type crash struct {
		second int
		call   uint64
	}
	for name, each := range map[string]struct {
		crashes   []crash
		overLimit bool
	}{
		"two in a row":           {[]crash{{0, 1}, {1, 1}}, false},
		"three within 30 s":      {[]crash{{0, 1}, {10, 2}, {29, 3}}, true},
		"old ones are forgiven":  {[]crash{{0, 1}, {20, 2}, {40, 3}, {60, 4}}, false},
		"slow ones while idle":   {[]crash{{0, 0}, {40, 0}, {80, 0}}, false},
		"slow ones, on one call": {[]crash{{0, 9}, {40, 9}, {80, 9}}, true},
	} {
		var log crashLog
		for _, c := range each.crashes {
			log.add(time.Unix(int64(c.second), 0), c.call)
		}
		if log.overLimit() != each.overLimit {
			t.Errorf("%s: overLimit is %v", name, log.overLimit())
		}
	}
}
