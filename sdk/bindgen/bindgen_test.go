package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/bindgen/gocode"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	want := map[string][]byte{"../../docs/calls.md": reference(contract.Builtins())}
	for _, c := range contract.Builtins() {
		code, err := gocode.Bindings(c, c.Domain, true)
		if err != nil {
			t.Fatal(err)
		}
		want["../"+c.Domain+"/calls.gen.go"] = code
	}
	for path, content := range want {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s doesn't match its contract (%v); run go generate ./sdk/contract", path, err)
		}
	}
}
