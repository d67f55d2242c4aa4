package bindgen

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	want, err := Builtins()
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range want {
		if got, err := os.ReadFile("../../" + path); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s doesn't match its contract (%v); run go generate ./internal/bindgen", path, err)
		}
	}
}
