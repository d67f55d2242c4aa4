package prometeu

import (
	"embed"
	"io/fs"
)

//go:generate go run ./internal/artwork

//go:embed games
var games embed.FS

// Demo is the project that `prometeu run` plays when it is given no other.
func Demo() fs.FS { return game("demo") }

// Hub is the project that picks a cartridge from the library.
func Hub() fs.FS { return game("hub") }

// Starter is what `prometeu new` copies: a project, less its prometeu.json.
func Starter() fs.FS { return game("starter") }

func game(name string) fs.FS {
	project, err := fs.Sub(games, "games/"+name)
	if err != nil {
		panic(err)
	}
	return project
}
