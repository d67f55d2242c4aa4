package sandbox

import (
	"strings"
	"testing"
)

func TestGrantsReadAsTheyPrint(t *testing.T) {
	for _, text := range []string{
		"display", "terminal", "sound", "read:/a b/é:c", `write:C:\saves`, "listen:1", "connect:65535", "env:TOKEN",
		"connect:scores.example:443", "connect:[::1]:80",
	} {
		if grant, err := ParseGrant(text); err != nil || grant.String() != text {
			t.Errorf("%s: %v, %v", text, grant, err)
		}
	}
}

func TestBadGrantsSayWhatIsNeeded(t *testing.T) {
	for text, hint := range map[string]string{
		"": GrantForms, "network": GrantForms, "Display": GrantForms, "sound:all": "no value", "read": "path", "write:": "path",
		"listen:0": "port", "listen:65536": "port", "connect:host": "port", "connect::80": "host", "connect:a b:80": "host",
		"listen:host:80": "only connect", "connect:-1": "port", "env:": "name", "env:A=1": "name",
	} {
		if _, err := ParseGrant(text); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
