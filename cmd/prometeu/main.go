// Prometeu is the fantasy console's command. It also serves the built-in
// plugins that need no cgo, each in a process of its own.
package main

import (
	"os"

	"github.com/prometeu-go/prometeu/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
