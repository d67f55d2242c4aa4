package conformance

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The references pass though they are swapped and crashed, and the cases leave nothing of a contract out.
func TestReferences(t *testing.T) {
	for _, c := range contract.Builtins() {
		t.Run(c.Domain, func(t *testing.T) {
			suite := suiteFor(c, nil)
			Test(t, c, suite.reference)
			seen := map[string]bool{}
			for _, each := range suite.cases[len(genericCases()):] {
				if each.probe == nil {
					noteCoverage(t, suite.record(t.Context(), each), seen)
				}
			}
			var wanted []string
			for _, call := range c.Calls {
				if !call.Optional {
					wanted = append(wanted, "call "+call.Name)
				}
			}
			for _, effect := range c.Effects {
				if !effect.Event {
					wanted = append(wanted, "effect "+effect.Name)
				}
			}
			if statuses := c.Enum(c.Status); statuses != nil {
				for _, status := range statuses.Cases {
					wanted = append(wanted, "status "+status.Name)
				}
			}
			if missing := slices.DeleteFunc(wanted, func(item string) bool { return seen[item] }); len(missing) > 0 {
				t.Errorf("no case of the domain's own has %q", missing)
			}
		})
	}
}

func noteCoverage(t *testing.T, recorded *script, seen map[string]bool) {
	c := recorded.contract
	var request wire.Request
	for _, record := range recorded.records {
		if record.Type == wire.RecordRequest {
			must(t, request.Decode(record.Data))
		}
		if record.Type != wire.RecordReply || request.Op != wire.OpCall {
			continue
		}
		var reply wire.Reply
		must(t, reply.Decode(record.Data))
		commands, err := wire.Commands(c, request.Data)
		must(t, err)
		for _, command := range commands {
			seen["call "+c.Calls[command.Call].Name] = true
		}
		for _, effect := range reply.Effects {
			seen["effect "+effect.Name] = true
		}
		if request.Call == wire.NoQuery {
			continue
		}
		call := c.Calls[request.Call]
		seen["call "+call.Name] = true
		if len(call.Results) > 0 && string(call.Results[0].Type) == c.Status {
			seen["status "+c.Enum(c.Status).Cases[reply.Results[0].Int].Name] = true
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
