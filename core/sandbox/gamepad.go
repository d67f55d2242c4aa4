package sandbox

import (
	"math/big"
	"os"
	"path/filepath"
	"strings"
)

// Key codes, from the kernel's input-event-codes.h.
const (
	keyQ           = 16
	keyM           = 50 // the letters lie between Q and M
	buttonJoystick = 0x120
	buttonGamepad  = 0x130
)

// allowGamepads allows the input devices that are gamepads, and never a keyboard.
//
// A rule names a file that exists, so a pad that is plugged in later needs a
// rule for the whole folder. That is safe only where the system itself keeps
// keyboards from this user, as desktops do unless the user is root or in the
// input group.
func (a *access) allowGamepads(devices, descriptions string) {
	entries, _ := os.ReadDir(devices) // no folder, no pads
	var pads []string
	othersOpen, othersClosed := 0, 0
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "event") {
			continue
		}
		device := filepath.Join(devices, entry.Name())
		keys, _ := os.ReadFile(filepath.Join(descriptions, entry.Name(), "device/capabilities/key"))
		switch {
		case isGamepad(string(keys)):
			pads = append(pads, device)
		case canRead(device):
			othersOpen++
		default:
			othersClosed++
		}
	}
	if othersClosed > 0 && othersOpen == 0 {
		a.allow(useDevice, devices)
		return
	}
	a.allow(useList, devices)
	a.allow(useDevice, pads...)
}

// isGamepad reads sysfs's bitmap of a device's keys: 64-bit words in hexadecimal, highest first.
func isGamepad(bitmap string) bool {
	keys := new(big.Int)
	for word := range strings.FieldsSeq(bitmap) {
		bits, valid := new(big.Int).SetString(word, 16)
		if !valid {
			return false
		}
		keys.Lsh(keys, 64).Or(keys, bits)
	}
	for key := keyQ; key <= keyM; key++ {
		if keys.Bit(key) == 1 {
			return false
		}
	}
	return keys.Bit(buttonGamepad) == 1 || keys.Bit(buttonJoystick) == 1
}
