// Package exe gives a Windows program the icon and the name of its game, as Explorer shows them.
package exe

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Brand gives a copy of a program that has a game's icon, title and version.
func Brand(program []byte, game *cart.Cartridge) ([]byte, error) {
	var resources winres.ResourceSet
	if len(game.Icon) > 0 {
		picture, err := cart.DecodeIcon(game.Icon)
		if err != nil {
			return nil, fmt.Errorf("the game's icon: %w", err)
		}
		icon, err := winres.NewIconFromImages(gfx.IconSizes(picture))
		if err != nil {
			return nil, err
		}
		if err := resources.SetIcon(winres.ID(1), icon); err != nil {
			return nil, err
		}
	}
	var info version.Info
	title, release := game.Manifest.Title, game.Manifest.AppVersion
	for key, text := range map[string]string{version.ProductName: title, version.FileDescription: title, version.ProductVersion: release} {
		// The whole resource must fit in 64 KiB.
		if err := info.Set(version.LangDefault, key, wire.PrintableLine(fmt.Sprintf("%.200s", text))); err != nil {
			return nil, err
		}
	}
	resources.SetVersionInfo(info)
	var branded bytes.Buffer
	err := resources.WriteToEXE(&branded, bytes.NewReader(program))
	return branded.Bytes(), err
}

// Is reports whether a file starts as a Windows program does.
func Is(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	magic, err := io.ReadAll(io.LimitReader(file, 2))
	return string(magic) == "MZ", err
}
