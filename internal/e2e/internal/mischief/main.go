// Mischief is a built-in plugin with one flaw, for testing the console. Its
// settings are "domain", "flaw", and "frame", the tick from which a flaw in a
// call shows.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/internal/e2e/internal/builtin"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func main() {
	plugin.Serve(plugin.Plugin{Name: "mischief", Approximate: os.Getenv("APPROXIMATE") != "", Open: open})
}

func open(session *plugin.Session) (plugin.Handler, error) {
	flaw := session.Settings["flaw"]
	handler, err := builtin.Plugins[session.Settings["domain"]]().Open(session)
	if err != nil {
		return handler, err
	}
	switch flaw {
	case "wrong signature", "older contract", "first contract":
		handler.Contract = alter(*handler.Contract, flaw)
	case "no optional calls":
		older := *handler.Contract
		older.Calls = slices.Clone(older.Calls)
		for i, call := range older.Calls {
			if call.Optional {
				older.Calls[i].Name += "_retired"
			}
		}
		handler.Contract = &older
	case "newer contract":
		newer := *handler.Contract
		newer.Version++
		newer.Calls = append(slices.Clone(newer.Calls), contract.Call{Name: "novelty", Version: 1})
		handler.Contract = &newer
	case "dies in restore", "hangs in restore", "refuses to activate", "dies in activate":
		handler.State = brokenState{handler.State, flaw}
	case "slow":
		command := handler.Command
		handler.Command = func(call int, args wire.Packed) {
			time.Sleep(time.Millisecond)
			command(call, args)
		}
	case "long line":
		fmt.Println("start of a long line" + strings.Repeat("x", 1<<20))
		fmt.Println("a line after it \x1b[2J")
	}
	from, _ := strconv.ParseInt(session.Settings["frame"], 10, 64)
	query, frame := handler.Query, int64(0)
	handler.Query = func(call int, args []wire.Value) []wire.Value {
		due, declared := frame >= from, &handler.Contract.Calls[call]
		if declared.Name == contract.Tick {
			due, frame = args[0].Int >= from, args[0].Int+1
		}
		results := query(call, args)
		if due {
			results = spoil(session, flaw, declared, results)
		}
		return results
	}
	return handler, nil
}

func alter(c contract.Contract, flaw string) *contract.Contract {
	c.Calls = slices.Clone(c.Calls)
	if flaw == "first contract" {
		c.Version = 1
	}
	if flaw != "wrong signature" {
		c.Calls[c.CallIndex("fill_triangle")].Name = "retired"
	} else {
		c.Calls[c.CallIndex(contract.Tick)].Params = nil
	}
	return &c
}

func spoil(session *plugin.Session, flaw string, call *contract.Call, results []wire.Value) []wire.Value {
	switch flaw {
	case "panics":
		panic("mischief was asked to")
	case "hangs":
		time.Sleep(time.Hour)
	case "extra result":
		return append(results, wire.Int(0))
	case "forbidden effect":
		session.Effect("format_disk")
	case "wrong status":
		if len(results) > 0 && call.Results[0].Type.IsEnum() {
			results[0].Int = 99
		}
	case "endless preload":
		results[1] = wire.Bool(true)
	case "short capture":
		if call.Name == contract.Tick {
			results[0].Bytes = []byte{1, 2}
		}
	}
	return results
}

type brokenState struct {
	plugin.State
	flaw string
}

func (s brokenState) Restore(checkpoint []byte) error {
	switch s.flaw {
	case "dies in restore":
		os.Exit(7)
	case "hangs in restore":
		time.Sleep(time.Hour)
	}
	return s.State.Restore(checkpoint)
}

func (s brokenState) Activate() error {
	if s.flaw == "dies in activate" {
		os.Exit(7)
	}
	return errors.New("the device is taken")
}

func (brokenState) Release() {}
