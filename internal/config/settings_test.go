package config

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestASettingThatNamesAGrantedPathReachesIt(t *testing.T) {
	home := newHome(t, map[string]string{
		"lut.txt": "", "fast": "", "luts/warm": "", "conf/lut.txt": "", "conf/set.toml": "[gfx.settings]\nfile = 'lut.txt'",
	})
	for line, want := range map[string]string{
		"--allow gfx=read:lut.txt --set gfx.file=lut.txt":       "~/lut.txt",
		"--allow gfx=read:luts --set gfx.file=luts":             "~/luts",
		"--allow gfx=read:luts --set gfx.file=~/luts/warm":      "~/luts/warm",
		"--allow gfx=read:. --set gfx.file=lut.txt":             "~/lut.txt",
		"--allow gfx=write:out --set gfx.file=out/new":          "~/out/new",
		"--allow gfx=read:conf --config conf/set.toml":          "~/conf/lut.txt",
		"--set gfx.file=lut.txt":                                "lut.txt",
		"--allow gfx=read:luts --set gfx.file=lut.txt":          "lut.txt",
		"--allow audio=read:lut.txt --set gfx.file=lut.txt":     "lut.txt",
		"--allow gfx=write:. --set gfx.file=fast":               "fast",
		"--allow gfx=write:. --set gfx.file=1.5":                "1.5",
		"--allow gfx=write:. --set gfx.file=16/9":               "16/9",
		"--allow gfx=write:. --set gfx.file=http://a.example/b": "http://a.example/b",
		"--allow gfx=write:. --set gfx.file=":                   "",
	} {
		if rest, isPath := strings.CutPrefix(want, "~/"); isPath {
			want = filepath.Join(home, rest)
		}
		plugin, err := load(t, line).Resolve("gfx", "headless")
		if check(t, err); plugin.Settings["file"] != want {
			t.Errorf("%s: got %q", line, plugin.Settings["file"])
		}
	}
}

func TestTwoPluginsForOneDomainAreRefused(t *testing.T) {
	newHome(t, nil)
	if _, err := parse("--use gfx=term --use gfx=headless"); err == nil || !strings.Contains(err.Error(), `"term" and as "headless"`) {
		t.Errorf("got %v", err)
	}
	load(t, "--use gfx=headless --use audio=headless --use gfx=headless")
}

func TestAPastedCharacterIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[gfx]\nuse =\u00a0'term'":        "c.toml:2:6: this is a no-break space (U+00A0)",
		"[gfx]\nuse\u00a0= 'term'":        "c.toml:2:4: this is a no-break space (U+00A0)",
		"[gfx]\n\u00a0use = 'term'":       "c.toml:2:1: this is a no-break space (U+00A0)",
		"[gfx]\nuse = 'é'\u00a0":          "c.toml:2:10: this is a no-break space (U+00A0)",
		"[gfx]\u00a0\n":                   "c.toml:1:6: this is a no-break space (U+00A0)",
		"[gfx]\nallow = ['sound',\u00a0]": "c.toml:2:18: this is a no-break space (U+00A0)",
		"version = 1\u00a0":               "c.toml:1:12: this is a no-break space (U+00A0)",
		"[gfx]\nuse = “term”":             "c.toml:2:7: this is a curly quote, “ (U+201C)",
		"[gfx]\n\u200buse = 'term'":       "c.toml:2:1: this is an invisible character (U+200B)",
		"[gfx.settings]\nação = 1":        "c.toml:2:2: ç (U+00E7)",
		"[gfx]\n'é' = 1":                  `unknown key "gfx.é"`,
		"sandbox = 'é'":                   `not "é"`,
	} {
		if _, err := parseLayer("c.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestRacingCommandsShareOneKey(t *testing.T) {
	newHome(t, nil)
	if author := ExistingAuthor(); author != "" {
		t.Fatalf("a new user has the key %s", author)
	}
	authors := make([]string, 8)
	var racers sync.WaitGroup
	for i := range authors {
		racers.Go(func() { authors[i], _ = userAuthor() })
	}
	racers.Wait()
	for _, author := range authors {
		if author == "" || author != ExistingAuthor() {
			t.Fatalf("got %q", authors)
		}
	}
}
