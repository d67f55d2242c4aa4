// Artwork is the source of the pictures and sounds of the games that come with the console.
// Run from the repository's root, it writes them into each game's assets folder.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/artwork/firethief"
	"github.com/prometeu-go/prometeu/internal/artwork/hub"
	"github.com/prometeu-go/prometeu/internal/artwork/lamplighter"
	"github.com/prometeu-go/prometeu/internal/artwork/showcase"
	"github.com/prometeu-go/prometeu/internal/artwork/starter"
)

func main() {
	for game, files := range map[string]map[string][]byte{
		"internal/games/demo":    firethief.Files(),
		"internal/games/hub":     hub.Files(),
		"internal/games/starter": starter.Files(),
		"examples/platformer":    lamplighter.Files(),
		"examples/showcase":      showcase.Files(),
	} {
		for name, content := range files {
			path := filepath.Join(game, "assets", name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				log.Fatal(err)
			}
			if err := os.WriteFile(path, content, 0o644); err != nil {
				log.Fatal(err)
			}
		}
	}
}
