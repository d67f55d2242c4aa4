// Bindgen turns a domain's contract into Go bindings, and a reference page.
//
//	go run github.com/prometeu-go/prometeu/sdk/bindgen -package main -o calls.gen.go contract.json
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/sdk/bindgen/gocode"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

func main() {
	pkg := flag.String("package", "main", "the Go `package` of the bindings")
	out := flag.String("o", "calls.gen.go", "the `file` to write the bindings to")
	page := flag.String("reference", "", "a `file` to write the reference page to")
	sdk := flag.String("builtin", "", "write the five built-in domains' bindings under this `folder`")
	flag.Parse()
	if err := generate(*pkg, *out, *page, *sdk); err != nil {
		fmt.Fprintln(os.Stderr, "bindgen:", err)
		os.Exit(1)
	}
}

func generate(pkg, out, page, sdk string) error {
	var contracts []*contract.Contract
	add := func(source, pkg, out string, builtin bool) error {
		text, err := os.ReadFile(source)
		if err == nil {
			text, err = textfile.Decode(source, text)
		}
		if err != nil {
			return err
		}
		c, err := contract.Parse(text)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		contracts = append(contracts, c)
		code, err := gocode.Bindings(c, pkg, builtin)
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(filepath.Dir(out), 0o777), os.WriteFile(out, code, 0o666))
	}
	var err error
	switch {
	case sdk != "":
		for _, domain := range contract.Domains {
			err = errors.Join(err, add(filepath.Join(sdk, "contract", domain+".json"), domain, filepath.Join(sdk, domain, "calls.gen.go"), true))
		}
	case flag.NArg() == 1:
		err = add(flag.Arg(0), pkg, out, false)
	default:
		err = errors.New("name one contract file")
	}
	if err != nil || page == "" {
		return err
	}
	return os.WriteFile(page, reference(contracts), 0o666)
}
