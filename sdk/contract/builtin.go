package contract

import (
	"embed"
	"sync"
)

//go:embed *.json
var files embed.FS

// Domains names the five domains that always run, in the console's order.
var Domains = []string{"gfx", "audio", "assets", "fs", "system"}

var builtins = func() map[string]func() *Contract {
	loaders := map[string]func() *Contract{}
	for _, domain := range Domains {
		// Each is parsed on first use, since a plugin process needs only its own.
		loaders[domain] = sync.OnceValue(func() *Contract {
			text, err := files.ReadFile(domain + ".json")
			if err != nil {
				panic(err)
			}
			return MustParse(string(text))
		})
	}
	return loaders
}()

// Builtin gives the contract of one of the five domains, or nil. It is shared: don't change it.
func Builtin(domain string) *Contract {
	if load := builtins[domain]; load != nil {
		return load()
	}
	return nil
}

// Builtins gives the five contracts, in the order of Domains.
func Builtins() []*Contract {
	all := make([]*Contract, len(Domains))
	for i, domain := range Domains {
		all[i] = Builtin(domain)
	}
	return all
}

// MustParse is Parse for a contract that is part of the program.
func MustParse(text string) *Contract {
	c, err := Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return c
}
