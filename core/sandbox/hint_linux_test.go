package sandbox

import (
	"os"
	"strings"
	"testing"
)

func TestHintNamesOnlyAGrantThatIsMissing(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(dir+"/lut.txt", nil, 0o600))
	for _, c := range []struct{ words, held, want string }{
		{"there is no display (DISPLAY is not set)", "", "display"},
		{"there is no display (DISPLAY is not set)", "display", ""},
		{"Error: Can't open display: ", "sound", "display"},
		{"ALSA lib pcm.c:2666: Unknown PCM default", "", "sound"},
		{"there is no sound device", "sound", ""},
		{"there is no terminal", "", "terminal"},
		{"dial tcp 127.0.0.1:9000: socket: permission denied", "", "connect:9000"},
		{"listen tcp :8080: bind: permission denied", "listen:80", "listen:8080"},
		{"listen tcp :80: bind: permission denied", "listen:80", ""},
		{"listen tcp :80: bind: address already in use", "", ""},
		{"open DIR/lut.txt: permission denied", "", "read:DIR/lut.txt"},
		{"PermissionError: [Errno 13] Permission denied: 'DIR/lut.txt'", "read:DIR", "write:DIR/lut.txt"},
		{"sh: 1: cannot create DIR/new: Permission denied", "", "write:DIR"},
		{"open DIR/lut.txt: permission denied", "write:DIR", ""},
		{"open DIR/$(boom)/x: permission denied", "", ""},
		{"panic: index out of range; the sound is too long to display", "", ""},
	} {
		inDir := strings.NewReplacer("DIR", dir).Replace
		process := &Process{confined: true, program: Program{Grants: grants(t, strings.Fields(inDir(c.held))...)}}
		hint := process.Hint("d", "starting", inDir(c.words), "exit")
		if _, got, _ := strings.Cut(hint, "--allow d="); got != inDir(c.want) {
			t.Errorf("%q with %q gives %q", c.words, c.held, hint)
		}
		if process.confined = false; process.Hint("d", inDir(c.words)) != "" {
			t.Errorf("%q gives a hint with the sandbox off", c.words)
		}
	}
}
