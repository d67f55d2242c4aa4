package textfile_test

import (
	"fmt"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"plain":      "é\n",
		"CR":         "é\r",
		"UTF-8 mark": "\xEF\xBB\xBFé\r\n",
		"UTF-16 LE":  "\xFF\xFE\xE9\x00\r\x00\n\x00",
		"UTF-16 BE":  "\xFE\xFF\x00\xE9\x00\r\x00\n",
	} {
		if text, err := textfile.Decode("f", []byte(data)); err != nil || string(text) != "é\n" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
	_, err := textfile.Decode("f", []byte("one\ncaf\xE9"))
	if want := "f:2:4: this is not UTF-8 text; save the file as UTF-8"; fmt.Sprint(err) != want {
		t.Errorf("Latin-1 gave %v, want %s", err, want)
	}
}

func TestStrictJSONPlacesEachMistake(t *testing.T) {
	type inner struct {
		On bool `json:"on"`
	}
	type outer struct {
		Count uint32           `json:"count"`
		Items map[string]inner `json:"items"`
	}
	for text, want := range map[string]string{
		`{"count": 1, "items": {"a": {"on": true}, "b": null}}`: "<nil>",
		"{\n\"count\": 1,\n}":                 `f:3:1: not valid JSON: remove the comma before this }`,
		"// note\n{}":                         `f:1:1: not valid JSON: JSON has no comments`,
		"":                                    `f:1:1: not valid JSON: the file is empty`,
		`{"count": "1"}`:                      `f:1:13: "count" needs a whole number from 0 to 4294967295, but has string`,
		`[]`:                                  `f:1:1: the file needs an object in { }, but has array`,
		`{"Count": 1}`:                        `f:1:2: unknown key "Count"; the keys here are count, items`,
		"{\"items\": {\"a\":\n {\"no\": 1}}}": `f:2:3: unknown key "no"; the keys here are on`,
		`{"items": {"a": {}, "a": {}}}`:       `f:1:21: the key "a" is given twice`,
	} {
		if err := textfile.DecodeStrictJSON("f", []byte(text), new(outer)); fmt.Sprint(err) != want {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestIsLitter(t *testing.T) {
	for _, name := range []string{".DS_Store", "._hero.png", "Thumbs.db", "main.pbs~", "#main.pbs#",
		".#main.pbs", ".main.pbs.swp", "a.png.BAK", "__MACOSX", "a.png:Zone.Identifier"} {
		if !textfile.IsLitter(name) {
			t.Errorf("%s should be litter", name)
		}
	}
	for _, name := range []string{"main.pbs", "#1.png", "backup.png", "tmp", "_hero.png"} {
		if textfile.IsLitter(name) {
			t.Errorf("%s should not be litter", name)
		}
	}
}
