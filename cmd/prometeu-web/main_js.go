// Prometeu-web is the console as a browser runs it. Build it with scripts/build-web.sh; prometeu bundle puts it in a page.
package main

import "github.com/prometeu-go/prometeu/internal/web/player"

func main() { player.Serve() }
