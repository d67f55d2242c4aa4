package bundle

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// Contents is what a bundle is made of.
type Contents struct {
	// Launcher is the program that goes in front.
	Launcher  []byte
	Cartridge *cart.Cartridge
	// Files maps each name in the bundle to the path of the file to carry.
	Files map[string]string
	// Data does so for what is in no file.
	Data map[string][]byte
}

// Write makes a bundle. The same contents always give the same bytes.
func (c Contents) Write(destination io.Writer) error {
	size, err := destination.Write(c.Launcher)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(destination)
	archive.SetOffset(int64(size))
	if err := c.addTo(archive); err != nil {
		return err
	}
	if err := archive.SetComment(mark); err != nil {
		return err
	}
	return archive.Close()
}

func (c Contents) addTo(archive *zip.Writer) error {
	all := map[string][]byte{}
	maps.Copy(all, c.Data)
	for name, path := range c.Files {
		var err error
		if all[name], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		data := all[name]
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
