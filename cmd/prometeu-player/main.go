// Prometeu-player plays the game in a bundle. It is the console without the toolchain.
package main

import (
	"os"

	"github.com/prometeu-go/prometeu/internal/cli/player"
)

func main() { os.Exit(player.Main(os.Args[1:])) }
