package wire

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Protocol is the version of the messages and their framing.
const Protocol = 1

// A Setup is the core's greeting.
type Setup struct {
	Domain          string `json:"domain"`
	ContractVersion int    `json:"contract_version"`
	// Calls is the core's contract: requests name a call by its index here.
	Calls    []CallID          `json:"calls"`
	Settings map[string]string `json:"settings,omitempty"`
	// Path is the file or folder that the domain works on, if its contract has one.
	Path string `json:"path,omitempty"`
	// Console is hex digits that name this run of a game, the same for every plugin that serves in it.
	Console  string `json:"console,omitempty"`
	LogLevel string `json:"log_level,omitempty"`
	// Rings offers the faster carrier: the descriptors for rings.Open.
	Rings []int `json:"rings,omitempty"`
}

// An Announcement is a plugin's answer to the greeting.
type Announcement struct {
	Name            string `json:"name"`
	Domain          string `json:"domain"`
	ContractVersion int    `json:"contract_version"`
	// Calls lists what the plugin serves, in any order.
	Calls []CallID `json:"calls"`
	// Approximate says that its pixels or samples are near the contract's, not equal to them.
	Approximate bool `json:"approximate,omitempty"`
	// Origins says that its commands may carry an Origin.
	Origins bool `json:"origins,omitempty"`
	// Rings accepts the faster carrier, for every message after this one.
	Rings bool `json:"rings,omitempty"`
}

// A CallID is a call as both ends know it.
type CallID struct {
	Name      string `json:"name"`
	Version   int    `json:"version"`
	Signature string `json:"signature"`
}

// CallIDs lists a contract's calls, in order.
func CallIDs(c *contract.Contract) []CallID {
	ids := make([]CallID, len(c.Calls))
	for i := range c.Calls {
		ids[i] = CallID{c.Calls[i].Name, c.Calls[i].Version, c.Calls[i].Signature()}
	}
	return ids
}

// ErrIsFilter is the announcement of a domain's filter, where a whole plugin was wanted.
var ErrIsFilter = &BadMetadata{"it is a filter, which goes with --filter"}

// served checks an announcement against the core's contract, and tells for each
// of that contract's calls whether the plugin serves it. Calls from a newer
// contract are no fault.
func (a *Announcement) served(c *contract.Contract) ([]bool, error) {
	switch a.Domain {
	case c.Domain:
	case c.Domain + contract.FilterSuffix:
		return nil, ErrIsFilter
	case strings.TrimSuffix(c.Domain, contract.FilterSuffix):
		return nil, &BadMetadata{"it is a whole plugin, and no filter; it goes with --use or --mirror"}
	default:
		return nil, &BadMetadata{fmt.Sprintf("it serves the domain %.64q, not %s", a.Domain, c.Domain)}
	}
	served := make([]bool, len(c.Calls))
	for _, id := range a.Calls {
		index := c.Lookup(id.Name, id.Version)
		if index < 0 {
			continue
		}
		if served[index] {
			return nil, &BadMetadata{fmt.Sprintf("it announces %s version %d twice", id.Name, id.Version)}
		}
		if want := c.Calls[index].Signature(); id.Signature != want {
			return nil, &BadMetadata{fmt.Sprintf("it announces %s as %.200q, and the contract has %q", id.Name, id.Signature, want)}
		}
		served[index] = true
	}
	return served, nil
}

// Hello makes the first request. It fills in the setup's description of the contract.
func Hello(c *contract.Contract, setup Setup) *Request {
	setup.Domain, setup.ContractVersion, setup.Calls = c.Domain, c.Version, CallIDs(c)
	text, _ := json.Marshal(setup) // only strings and numbers, which can't fail
	return &Request{Op: OpHello, Data: text}
}

// ReadAnnouncement reads the checked reply to Hello, and tells for each of the contract's calls whether the plugin serves it.
func ReadAnnouncement(c *contract.Contract, reply *Reply) (announcement Announcement, served []bool, err error) {
	if err := json.Unmarshal(reply.Results[0].Bytes, &announcement); err != nil {
		return Announcement{}, nil, &BadMetadata{"its announcement can't be read: " + PrintableLine(err.Error())}
	}
	served, err = announcement.served(c)
	return announcement, served, err
}

// WithoutDeclined gives a request less the optional calls that a plugin didn't announce. It may share the commands.
func (r *Request) WithoutDeclined(c *contract.Contract, served []bool) *Request {
	sent := *r
	if r.Op != OpCall {
		return &sent
	}
	isDeclined := func(call int) bool { return c.Calls[call].Optional && !served[call] }
	for batch := r.Data; len(batch) > 0; {
		call, _, rest := NextCommand(batch)
		if isDeclined(call) {
			sent.Data = slices.Concat(sent.Data[:len(sent.Data)-len(batch)], rest)
		}
		batch = rest
	}
	if r.Call != NoQuery && isDeclined(r.Call) {
		sent.Call, sent.Args = NoQuery, nil
	}
	return &sent
}
