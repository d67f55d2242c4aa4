package system

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

const (
	maxNameBytes  = 255
	maxTitleRunes = 128
)

// A library is a folder of cartridges. It is read at each call, so a game
// copied into it shows at once.
type library string

// find gives the file or folder that a game means by a name.
func (l library) find(name string) (file string, status SystemStatus) {
	if !isPlainName(name) {
		return "", StatusInvalid
	}
	status = StatusNotFound
	for _, file := range []string{name, name + cart.Extension} {
		if _, is := l.title(file); is {
			return file, StatusOk
		}
		if _, err := os.Lstat(filepath.Join(string(l), file)); err == nil && l != "" {
			status = StatusInvalid
		}
	}
	return "", status
}

func (l library) list() string {
	// A library that is missing or unreadable is an empty one.
	entries, _ := os.ReadDir(string(l))
	titles := map[string]string{}
	for _, entry := range entries {
		if title, is := l.title(entry.Name()); is {
			titles[entry.Name()] = title
		}
	}
	lines := make([]string, 0, len(titles))
	for name, title := range titles {
		short := strings.TrimSuffix(name, cart.Extension)
		if _, taken := titles[short]; !taken {
			name = short
		}
		lines = append(lines, name+"\t"+title)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// title tells whether a file of the library is a cartridge, and gives its title as part of one line.
func (l library) title(file string) (title string, isCartridge bool) {
	if l == "" || !isPlainName(file) {
		return "", false
	}
	manifest, err := cart.ReadManifest(filepath.Join(string(l), file))
	if err != nil {
		return "", false
	}
	runes := []rune(manifest.Title)
	runes = runes[:min(len(runes), maxTitleRunes)]
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return string(runes), true
}

func isPlainName(name string) bool {
	return name != "" && name[0] != '.' && len(name) <= maxNameBytes && utf8.ValidString(name) &&
		!strings.ContainsAny(name, `/\`) && !strings.ContainsFunc(name, unicode.IsControl)
}
