package vm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var probeContract = sync.OnceValue(func() *contract.Contract {
	return contract.MustParse(`{"format": 1, "domain": "probe", "version": 1, "calls": [
		{"name": "number", "version": 1, "params": [{"name": "n", "type": "int"}]},
		{"name": "text", "version": 1, "params": [{"name": "s", "type": "str"}]},
		{"name": "twice", "version": 1, "params": [{"name": "s", "type": "str"}],
		 "results": [{"name": "once", "type": "str"}, {"name": "length", "type": "int"}, {"name": "twice", "type": "str"}]},
		{"name": "mixed", "version": 1, "params": [{"name": "f", "type": "float"}, {"name": "b", "type": "bool"}]},
		{"name": "heavy", "version": 1, "cost": 100000},
		{"name": "tick", "version": 1, "console": true, "params": [{"name": "frame", "type": "int"}]}]}`)
})

// probeImports declares the probe domain's calls, for programs in the text form.
const probeImports = `pbx 1
host $number "probe" "number" 1 (int) -> ()
host $text "probe" "text" 1 (str) -> ()
host $twice "probe" "twice" 1 (str) -> (str int str)
`

// probe is a Host that writes down what it is sent.
type probe struct {
	output  []string
	batches [][]byte
	polls   int
	failure error // what Poll gives
	deaf    bool  // it writes nothing down
}

func (p *probe) Commands(_ int, packed []byte) error {
	if p.deaf {
		return nil
	}
	p.batches = append(p.batches, slices.Clone(packed))
	commands, err := wire.Commands(probeContract(), packed)
	for _, command := range commands {
		var args []string
		for _, arg := range command.Args {
			if arg.Kind == wire.KindStr {
				args = append(args, arg.Str())
			} else {
				args = append(args, arg.String())
			}
		}
		p.output = append(p.output, fmt.Sprintf("%s(%s)", probeContract().Calls[command.Call].Name, strings.Join(args, " ")))
	}
	return err
}

func (p *probe) Query(_, _ int, args []wire.Value) ([]wire.Value, error) {
	text := args[0].Str()
	return []wire.Value{wire.Str(text), wire.Int(int64(len(text))), wire.Str(text + text)}, nil
}

func (p *probe) Poll() error {
	p.polls++
	return p.failure
}

func (p *probe) config() Config {
	return Config{
		Contracts: []*contract.Contract{probeContract()}, Capabilities: []string{"probe"},
		Registers: map[string]int{"probe.table": 3}, Budget: DefaultBudget, Host: p,
	}
}

// outcome is all that can be seen of a run.
type outcome struct {
	output  []string
	code    fault.Code
	stack   []fault.Site
	message string
}

func assemble(t testing.TB, text string) *pbx.Program {
	t.Helper()
	program, err := pbx.Assemble(text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// play runs a program for some frames, or until its fault.
func play(t testing.TB, encoded []byte, config Config, frames int, stress heap.Stress) outcome {
	t.Helper()
	machine, err := Load(encoded, config)
	if err == nil {
		defer machine.Close()
		machine.heap.Stress = stress
	}
	for frame := 0; frame < frames && err == nil; frame++ {
		err = machine.Frame()
	}
	result := outcome{output: config.Host.(*probe).output}
	if found, isFault := errors.AsType[*fault.Fault](err); isFault {
		result.code, result.stack, result.message = found.Code, found.Stack, found.Message
	} else if err != nil {
		t.Fatalf("the run ended with %v, which is no fault", err)
	}
	return result
}

// playText runs one frame of a program that follows probeImports.
func playText(t testing.TB, text string) outcome {
	t.Helper()
	return play(t, pbx.Encode(assemble(t, probeImports+text)), new(probe).config(), 1, heap.Relaxed)
}

func load(t testing.TB, text string, config Config) *Machine {
	t.Helper()
	machine, err := Load(pbx.Encode(assemble(t, probeImports+text)), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { machine.Close() })
	return machine
}
