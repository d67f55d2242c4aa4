package cart_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

func signedSample(t *testing.T, seed byte, name string) (path, author string) {
	public, private, err := minisign.GenerateKey(rand.NewChaCha8([32]byte{seed}))
	must(t, err)
	cartridge := sample(t)
	must(t, cartridge.Sign(private))
	path = filepath.Join(t.TempDir(), name)
	must(t, cart.Write(cartridge, path))
	return path, public.String()
}

func edit(t *testing.T, path, old, new string) {
	data, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("%s has no %q", path, old)
	}
	must(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(new)), 0o644))
}

func wantAuthor(t *testing.T, path, want string) *cart.Cartridge {
	t.Helper()
	opened, err := cart.Open(path)
	must(t, err)
	if opened.Author() != want {
		t.Errorf("the author is %q, want %q", opened.Author(), want)
	}
	return opened
}

func TestASignatureOutlivesConversionAndLineEndings(t *testing.T) {
	archive, author := signedSample(t, 1, "game.pmc")
	folder := t.TempDir()
	must(t, cart.Write(wantAuthor(t, archive, author), folder))
	edit(t, filepath.Join(folder, cart.ManifestFile), "\n", "\r\n")
	edit(t, filepath.Join(folder, cart.SignatureFile), "\n", "\r\n")
	wantAuthor(t, folder, author)
}

func TestAnyChangeBreaksTheSignature(t *testing.T) {
	_, author := signedSample(t, 1, "game")
	_, other := signedSample(t, 2, "game")
	for _, change := range [][3]string{
		{cart.ManifestFile, "18446744073709551615", "7"}, {cart.ManifestFile, "<1>", "<2>"}, {cart.ManifestFile, "1.0", "1.1"},
		{cart.ManifestFile, `"game"`, `"system"`}, {cart.ManifestFile, `"gfx"`, `"gfx", "fs"`},
		{cart.ProgramFile, "program", "Program"}, {cart.AssetsFile, "hello", "jello"},
		{cart.SignatureFile, author, other}, {cart.SignatureFile, author, "nobody"}, {cart.SignatureFile, "\n", ""},
	} {
		folder, _ := signedSample(t, 1, "game")
		edit(t, filepath.Join(folder, change[0]), change[1], change[2])
		if _, err := cart.Open(folder); !errors.Is(err, cart.ErrBadSignature) {
			t.Errorf("%q: got %v", change, err)
		}
	}
}

func TestACartridgeChangedInMemoryIsWrittenUnsigned(t *testing.T) {
	folder, author := signedSample(t, 1, "game")
	opened := wantAuthor(t, folder, author)
	opened.Program = []byte("another")
	must(t, cart.Write(opened, folder))
	wantAuthor(t, folder, "")
}

// Released signatures, and the save folders of unsigned cartridges, depend on this value.
func TestTheDigestNeverChanges(t *testing.T) {
	opened, err := cart.Open("../../testdata/v1/keepsake.pmc")
	must(t, err)
	if got := fmt.Sprintf("%x", opened.Digest()); got != "94b68dbea571f5c16efdeb94b9dd3881fb817b903c717d455e10e4e6f6c35118" {
		t.Errorf("got %s", got)
	}
}
