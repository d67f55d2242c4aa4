package conformance

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const tallyContract = `{"format": 1, "domain": "tally", "version": 1, "calls": [
	{"name": "add", "version": 1, "params": [{"name": "amount", "type": "int"}], "results": [{"name": "sum", "type": "int"}]},
	{"name": "tick", "version": 1, "console": true, "params": [{"name": "frame", "type": "int"}]}]}`

type tally struct {
	sum       int64
	forgetful bool
}

func (t *tally) Checkpoint() []byte { return binary.AppendVarint(nil, t.sum) }

func (t *tally) Restore(checkpoint []byte) error {
	if !t.forgetful {
		t.sum, _ = binary.Varint(checkpoint)
	}
	return nil
}

func TestANewDomainIsHeldToItsOwnUndisturbedReplies(t *testing.T) {
	for _, each := range []struct {
		forgetful, external bool
		fails               []string
	}{
		{},
		{forgetful: true, fails: []string{"swap", "crash"}},
		{forgetful: true, external: true},
	} {
		c := contract.MustParse(tallyContract)
		c.External = each.external
		report, err := Check(t.Context(), c, InProcess(plugin.Plugin{Name: "tally", Open: func(*plugin.Session) (plugin.Handler, error) {
			state := &tally{forgetful: each.forgetful}
			return plugin.Handler{Contract: c, State: state, Query: func(call int, args []wire.Value) []wire.Value {
				if c.Calls[call].Name == contract.Tick {
					return nil
				}
				state.sum += args[0].Int
				return []wire.Value{wire.Int(state.sum)}
			}}, nil
		}}), Options{})
		must(t, err)
		if failed := report.Failed(); !slices.Equal(failed, each.fails) || len(report.Results) != len(genericCases()) {
			t.Errorf("%+v: it failed %q of %d cases", each, failed, len(report.Results))
		}
	}
}
