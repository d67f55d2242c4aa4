// Prometeu-launcher is the front of a bundle. It unpacks the player, which the bundle carries compressed, and starts it.
package main

import (
	"os"

	"github.com/prometeu-go/prometeu/internal/cli/launcher"
)

func main() { os.Exit(launcher.Main()) }
