package saves

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unsigned(program string) *cart.Cartridge {
	return &cart.Cartridge{Manifest: cart.Manifest{AppID: 7, Title: program, Capabilities: []string{"fs"}}, Program: []byte(program)}
}

func signed(t *testing.T, author byte, program string) *cart.Cartridge {
	_, key, err := minisign.GenerateKey(rand.NewChaCha8([32]byte{author}))
	check(t, err)
	c := unsigned(program)
	check(t, c.Sign(key))
	return c
}

func source(program string) *cart.Cartridge {
	c := unsigned(program)
	c.FromSource = true
	return c
}

// folder gives a cartridge's folder where there must be no question.
func folder(t *testing.T, s Store, c *cart.Cartridge) string {
	t.Helper()
	name, err := s.Folder(c, func(question string) bool {
		t.Errorf("asked: %s", question)
		return false
	})
	check(t, err)
	return name
}

func unattended(t *testing.T, s Store, c *cart.Cartridge) string {
	t.Helper()
	name, err := s.Folder(c, nil)
	check(t, err)
	return name
}

func TestOnlyTheFirstAuthorGetsTheFolder(t *testing.T) {
	user := signed(t, 9, "built")
	authors := [][]*cart.Cartridge{
		{signed(t, 1, "1.0"), signed(t, 1, "2.0")}, {signed(t, 2, "1.0")}, {unsigned("1.0"), unsigned("1.0")}, {unsigned("2.0")},
		{source("draft"), source("edited"), user},
	}
	for first := range authors {
		var lines []string
		s := Store{t.TempDir(), func() (string, error) { return user.Author(), nil }, func(line string) { lines = append(lines, line) }}
		for _, version := range authors[first] {
			if name := folder(t, s, version); name != "7" || len(lines) > 0 {
				t.Fatalf("author %d came first, and got %s and %q", first, name, lines)
			}
		}
		names := map[string]bool{}
		for _, versions := range authors {
			lines = nil
			name := unattended(t, s, versions[0])
			if names[name] || (name == "7") != (len(lines) == 0) || len(lines) > 1 {
				t.Errorf("after author %d: got %s and %q", first, name, lines)
			}
			names[name] = true
			for _, version := range versions {
				if again := folder(t, s, version); again != name {
					t.Errorf("one author got %s and %s", name, again)
				}
			}
		}
	}
}

func TestThePlayersAnswerIsKept(t *testing.T) {
	for _, answer := range []bool{false, true} {
		s, first, second := Store{Dir: t.TempDir()}, signed(t, 1, "First"), signed(t, 2, "Second")
		folder(t, s, first)
		asked := ""
		name, err := s.Folder(second, func(question string) bool { asked = question; return answer })
		check(t, err)
		if !strings.Contains(asked, "First") || (name == "7") != answer || folder(t, s, second) != name {
			t.Errorf("%v to %q gave %s", answer, asked, name)
		}
		if kept := unattended(t, s, first) == "7"; kept == answer {
			t.Errorf("after %v, the first author has the folder: %v", answer, kept)
		}
	}
}

func TestAdoptingCanBeUndone(t *testing.T) {
	s, first, second := Store{Dir: t.TempDir()}, signed(t, 1, "a"), unsigned("b")
	folder(t, s, first)
	own := unattended(t, s, second)
	_, err := s.Adopt(second)
	check(t, err)
	if folder(t, s, second) != "7" || unattended(t, s, first) == "7" {
		t.Error("the folder wasn't handed over")
	}
	_, err = s.Adopt(first)
	check(t, err)
	if folder(t, s, first) != "7" || folder(t, s, second) != own {
		t.Error("the folders weren't handed back")
	}
}

func TestATrustedGameSharesAFolderUnlessItHasItsOwn(t *testing.T) {
	s, first, second := Store{Dir: t.TempDir()}, signed(t, 1, "a"), signed(t, 2, "b")
	folder(t, s, first)
	if name, err := s.TrustedFolder(second); name != "7" || err != nil || folder(t, s, first) != "7" {
		t.Errorf("got %s, %v", name, err)
	}
	own := unattended(t, s, second)
	if name, err := s.TrustedFolder(second); name != own || err != nil {
		t.Errorf("got %s, %v", name, err)
	}
}

func TestOnlyAGameThatKeepsFilesClaimsAFolder(t *testing.T) {
	for capability, claims := range map[string]bool{"gfx": false, "system": false, "assets": false, "fs": true, "scores": true} {
		s, first := Store{Dir: t.TempDir()}, unsigned("a")
		first.Manifest.Capabilities = []string{capability}
		folder(t, s, first)
		if name := unattended(t, s, unsigned("b")); (name != "7") != claims {
			t.Errorf("after a game with %s, another got %s", capability, name)
		}
	}
}

func TestSavesMadeWithoutAKeyStayTheUsers(t *testing.T) {
	s := Store{Dir: t.TempDir(), UserKey: func() (string, error) { return "", errors.New("no home") }}
	folder(t, s, source("a"))
	s.UserKey = func() (string, error) { return signed(t, 1, "").Author(), nil }
	if folder(t, s, source("b")) != "7" || unattended(t, s, unsigned("b")) == "7" {
		t.Error("the folder is not the user's alone")
	}
}

func TestOneOfManyRacersWins(t *testing.T) {
	s, names := Store{Dir: t.TempDir()}, make([]string, 16)
	var racers sync.WaitGroup
	for i := range names {
		racers.Go(func() {
			var err error
			if names[i], err = s.Folder(unsigned(fmt.Sprint(i)), nil); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	if slices.Sort(names); names[0] != "7" || len(slices.Compact(slices.Clone(names))) != len(names) {
		t.Errorf("got %q", names)
	}
}

func TestAnUnreadableRecordGivesTheFolderToNobody(t *testing.T) {
	for text, want := range map[string]string{"": "damaged", "{}": "damaged", `{"version": 2, "author": []}`: "version 2"} {
		s := Store{Dir: t.TempDir()}
		folder(t, s, unsigned("a"))
		check(t, os.WriteFile(filepath.Join(s.Dir, "owners/7/owner.json"), []byte(text), 0o600))
		if _, err := s.Folder(unsigned("b"), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
		_, err := s.Adopt(unsigned("b"))
		check(t, err)
		if name := folder(t, s, unsigned("b")); name != "7" {
			t.Errorf("got %s", name)
		}
	}
}
