package bundle

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// Contents is what a bundle is made of.
type Contents struct {
	// Console is the path of the prometeu command.
	Console   string
	Cartridge *cart.Cartridge
	// Files maps each name in the bundle to the path of the file to carry.
	Files map[string]string
}

// Write makes a bundle. The same contents always give the same bytes. It
// replaces only a bundle or an empty file, since no extension guards the name.
func Write(contents Contents, path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := Open(path)
		if old != nil {
			old.Close()
		} else if !errors.Is(err, ErrDamaged) {
			return fmt.Errorf("%s exists and is not a bundle; remove it, or choose another output", path)
		}
	}
	return cart.ReplaceFile(path, 0o777, func(destination io.Writer) error {
		console, err := os.Open(contents.Console)
		if err != nil {
			return err
		}
		defer console.Close()
		size, err := io.Copy(destination, console)
		if err != nil {
			return err
		}
		archive := zip.NewWriter(destination)
		archive.SetOffset(size)
		if err := contents.addTo(archive); err != nil {
			return err
		}
		if err := archive.SetComment(mark); err != nil {
			return err
		}
		return archive.Close()
	})
}

func (c Contents) addTo(archive *zip.Writer) error {
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		data, err := os.ReadFile(c.Files[name])
		if err != nil {
			return err
		}
		digest := sha256.Sum256(data)
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Comment: hex.EncodeToString(digest[:16])})
		if err != nil {
			return err
		}
		if _, err := member.Write(data); err != nil {
			return err
		}
	}
	member, err := archive.CreateHeader(&zip.FileHeader{Name: cartridgeName, Method: zip.Store})
	if err != nil {
		return err
	}
	return cart.WriteArchive(c.Cartridge, member)
}
