package bindgen

import "github.com/prometeu-go/prometeu/sdk/contract"

//go:generate go run -C ../.. ./internal/bindgen/builtin

// Builtins gives every file that is generated from the built-in contracts, by its path in the repository.
func Builtins() (files map[string][]byte, err error) {
	files = map[string][]byte{"docs/contracts.md": Reference(contract.Builtins())}
	if files["docs/calls.md"], err = guide(contract.Builtins()); err != nil {
		return nil, err
	}
	for _, c := range contract.Builtins() {
		if files["sdk/"+c.Domain+"/calls.gen.go"], err = Bindings(c, c.Domain, true); err != nil {
			return nil, err
		}
	}
	return files, nil
}
