package contract

import "sync"

// FilterSuffix turns the name of a domain into that of its filters' contract.
const FilterSuffix = "_filter"

var filters = map[string]func() *Contract{"gfx": filterContract("gfx"), "audio": filterContract("audio")}

// Filter gives the contract of a domain's filters, or nil if it has none. Its one call is the tick, which
// is given a finished frame, laid out as the domain's captures are, and gives back another of the same size.
func Filter(domain string) *Contract {
	if load := filters[domain]; load != nil {
		return load()
	}
	return nil
}

func filterContract(domain string) func() *Contract {
	return sync.OnceValue(func() *Contract {
		tick := Call{Name: Tick, Version: 1, Console: true,
			Params: []Field{{Name: "frame", Type: Int}, {Name: "input", Type: Bytes}}, Results: []Field{{Name: "output", Type: Bytes}}}
		return &Contract{Format: Format, Domain: domain + FilterSuffix, Version: 1, Ticks: "always", Lifetime: "console", Calls: []Call{tick}}
	})
}
