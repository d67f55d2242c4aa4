package cart_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

func iconOfSide(t *testing.T, side int) []byte {
	var icon bytes.Buffer
	must(t, png.Encode(&icon, image.NewGray(image.Rect(0, 0, side, side))))
	return icon.Bytes()
}

func TestTheSignatureCoversTheIcon(t *testing.T) {
	public, private, err := minisign.GenerateKey(nil)
	must(t, err)
	cartridge, folder := sample(t), t.TempDir()
	cartridge.Icon = iconOfSide(t, 16)
	must(t, cartridge.Sign(private))
	for _, path := range []string{folder, filepath.Join(t.TempDir(), "game.pmc")} {
		must(t, cart.Write(cartridge, path))
		if !bytes.Equal(wantAuthor(t, path, public.String()).Icon, cartridge.Icon) {
			t.Errorf("%s has another icon", path)
		}
	}
	icon := filepath.Join(folder, cart.IconFile)
	must(t, os.WriteFile(icon, iconOfSide(t, 17), 0o644))
	if _, err := cart.Open(folder); !errors.Is(err, cart.ErrBadSignature) {
		t.Errorf("with another icon: %v", err)
	}
	must(t, os.WriteFile(icon, iconOfSide(t, cart.MaxIconSide+1), 0o644))
	if _, err := cart.Open(folder); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("with a huge icon: %v", err)
	}
	must(t, os.Remove(icon))
	if _, err := cart.Open(folder); !errors.Is(err, cart.ErrBadSignature) {
		t.Errorf("with no icon: %v", err)
	}
}
