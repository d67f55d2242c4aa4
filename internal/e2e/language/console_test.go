package language

import (
	"testing"

	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var testAssets = []pbs.Asset{
	{Name: "hero", Width: 64, Height: 32, TileWidth: 16, TileHeight: 8},
	{Name: "level"},
	{Name: "sfx.jump"},
	{Name: "ui", Width: 5, Height: 7},
	{Name: "ui.if", Width: 1, Height: 2},
}

// printer is a console that keeps what is printed, drops other commands, and answers each query with zeros.
type printer struct {
	contracts []*contract.Contract
	lines     []string
}

func (p *printer) Commands(domain int, packed []byte) error {
	commands, err := wire.Commands(p.contracts[domain], packed)
	for _, command := range commands {
		if p.contracts[domain].Calls[command.Call].Method == "Log.print" {
			p.lines = append(p.lines, string(command.Args[0].Bytes))
		}
	}
	return err
}

func (p *printer) Query(domain, call int, _ []wire.Value) ([]wire.Value, error) {
	var results []wire.Value
	for _, result := range p.contracts[domain].Calls[call].GameResults() {
		results = append(results, wire.Value{Kind: wire.KindOf(result.Type)})
	}
	return results, nil
}

func (p *printer) Poll() error { return nil }

// play runs some frames. Each input register holds its own index, so a test can see which one was read.
func play(program *pbs.Program, frames int) (printed []string, err error) {
	console := &printer{contracts: contract.Builtins()}
	indexes := make([]int64, 4*12*4)
	for i := range indexes {
		indexes[i] = int64(i)
	}
	machine, err := vm.Load(pbx.Encode(program.PBX), vm.Config{
		Contracts: console.contracts, Capabilities: program.Domains, Budget: 2e9, Host: console,
		Registers: map[string]int{"system.frame": 1, "system.seed": 1, "input.pad": len(indexes), "input.touch": 6},
	})
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	machine.SetRegisters("input.pad", indexes)
	machine.SetRegisters("input.touch", indexes)
	for frame := 0; frame < frames && err == nil; frame++ {
		machine.SetRegisters("system.frame", []int64{int64(frame)})
		err = machine.Frame()
	}
	return console.lines, err
}

// output runs one frame of a program that must work, and returns what it printed.
func output(t *testing.T, source string) []string {
	t.Helper()
	return outputOver(t, 1, source)
}

func outputOver(t *testing.T, frames int, source string) []string {
	t.Helper()
	program, diagnostics := pbs.Compile(pbs.Input{Files: parseCase("", source).importLog().files})
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	printed, err := play(program, frames)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return printed
}
