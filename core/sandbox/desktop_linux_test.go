package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// As sysfs shows them.
const (
	keyboardKeys = "402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe"
	mouseKeys    = "1f0000 0 0 0 0"
	gamepadKeys  = "7cdb000000000000 0 0 0 0"
	joystickKeys = "fff00000000 0 0 0 0"
	// A keyboard that also claims a pad's buttons.
	bothKeys = "7cdb000000000000 0 0 0 fffffffffffffffe"
)

func TestOnlyGamepadsAreAllowed(t *testing.T) {
	devices, descriptions := t.TempDir(), t.TempDir()
	plug := func(name, keys string) {
		dir := filepath.Join(descriptions, name, "device/capabilities")
		check(t, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "key"), []byte(keys+"\n"), 0o600),
			os.WriteFile(filepath.Join(devices, name), nil, 0o600)))
	}
	others := map[string]string{"event0": keyboardKeys, "event1": mouseKeys, "event2": bothKeys, "event3": "garbled"}
	for name, keys := range others {
		plug(name, keys)
	}
	plug("event4", gamepadKeys)
	plug("event5", joystickKeys)

	var open access
	open.allowGamepads(devices, descriptions)
	want := []pathRule{{devices, useList}, {devices + "/event4", useDevice}, {devices + "/event5", useDevice}}
	if !slices.Equal(open.paths, want) {
		t.Errorf("for a user who can read keyboards: %v", open.paths)
	}

	// Not even root can open a link to nowhere.
	for name := range others {
		check(t, errors.Join(os.Remove(filepath.Join(devices, name)), os.Symlink("nowhere", filepath.Join(devices, name))))
	}
	var closed access
	closed.allowGamepads(devices, descriptions)
	if !slices.Equal(closed.paths, []pathRule{{devices, useDevice}}) {
		t.Errorf("for a user who can't: %v", closed.paths)
	}
}

func TestDesktopGrantsFollowTheSession(t *testing.T) {
	home, runtime := t.TempDir(), t.TempDir()
	check(t, errors.Join(os.Mkdir(runtime+"/pulse", 0o700), os.WriteFile(runtime+"/pulse/native", nil, 0o600)))
	for name, value := range map[string]string{
		"HOME": home, "XDG_RUNTIME_DIR": runtime, "XDG_CONFIG_HOME": "", "DISPLAY": ":3.0", "WAYLAND_DISPLAY": "wayland-1",
		"XAUTHORITY": runtime + "/xauth", "PULSE_SERVER": "", "PULSE_RUNTIME_PATH": "", "PIPEWIRE_REMOTE": "", "PIPEWIRE_RUNTIME_DIR": "",
	} {
		t.Setenv(name, value)
	}
	for kind, needs := range map[Kind][]pathRule{
		Display: {{"/tmp/.X11-unix/X3", useSocket}, {runtime + "/wayland-1", useSocket},
			{runtime + "/xauth", useRead}, {home + "/.drirc", useRead}},
		Sound: {{runtime + "/pulse/native", useSocket}, {runtime + "/pipewire-0", useSocket},
			{home + "/.asoundrc", useRead}, {home + "/.config/pulse", useRead}},
	} {
		got, err := accessOf(&Launch{Program: Program{Grants: []Grant{{Kind: kind}}}, Dir: "/launch"}, true)
		check(t, err)
		for _, rule := range needs {
			if !slices.Contains(got.paths, rule) {
				t.Errorf("%s lacks %v", kind, rule)
			}
		}
		for _, rule := range got.paths {
			private := strings.HasPrefix(rule.path, home) || strings.HasPrefix(rule.path, runtime)
			if rule.path == home || rule.path == runtime || rule.path == home+"/.config" ||
				private && (rule.use == useWrite || rule.use == useDevice) {
				t.Errorf("%s gives away %v", kind, rule)
			}
		}
	}
}
