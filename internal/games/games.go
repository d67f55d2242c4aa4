// Package games holds the projects that the command carries inside itself, as PBS source and assets.
package games

import (
	"embed"
	"io/fs"
)

//go:generate go run -C ../.. ./internal/artwork

//go:embed demo hub starter
var projects embed.FS

// Demo is the project that `prometeu run` plays when it is given no other.
func Demo() fs.FS { return project("demo") }

// Hub is the project that picks a cartridge from the library.
func Hub() fs.FS { return project("hub") }

// Starter is what `prometeu new` copies: a project, less its prometeu.json.
func Starter() fs.FS { return project("starter") }

func project(name string) fs.FS {
	folder, err := fs.Sub(projects, name)
	if err != nil {
		panic(err)
	}
	return folder
}
