// Pack writes the packed programs of a runtime to standard output.
//
//	go run ./internal/runtimes/programs/pack PROGRAM...
package main

import (
	"log"
	"os"

	"github.com/prometeu-go/prometeu/internal/runtimes/programs"
)

func main() {
	if err := programs.Pack(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
