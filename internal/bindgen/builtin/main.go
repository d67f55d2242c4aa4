// Builtin writes the five built-in domains' bindings, and their two pages of docs, from the root of the repository.
// It is apart from the prometeu command, which can't be built while those bindings are out of date.
package main

import (
	"log"
	"os"

	"github.com/prometeu-go/prometeu/internal/bindgen"
)

func main() {
	files, err := bindgen.Builtins()
	if err != nil {
		log.Fatal(err)
	}
	for path, contents := range files {
		if err := os.WriteFile(path, contents, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
