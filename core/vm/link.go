package vm

import (
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Uses lists the calls of a domain that the program was linked to, as indices in its contract.
func (m *Machine) Uses(domain int) (calls []int) {
	for _, link := range m.links {
		if link.Domain == domain {
			calls = append(calls, link.Call)
		}
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}

var slotTypes = [...]pbx.Type{
	wire.KindInt: pbx.Int, wire.KindFloat: pbx.Float, wire.KindBool: pbx.Bool, wire.KindStr: pbx.Str, wire.KindBytes: pbx.Bytes,
}

func slotsOf(fields []contract.Field) []pbx.Type {
	slots := make([]pbx.Type, len(fields))
	for index, field := range fields {
		slots[index] = slotTypes[wire.KindOf(field.Type)]
	}
	return slots
}

// link checks every host call and intrinsic that the program declares, whether or not it would ever run.
func (m *Machine) link() error {
	for index, declared := range m.program.HostCalls {
		link, trap := m.linkHostCall(declared)
		if trap != nil {
			trap.Domain, trap.Stack = declared.Module, findCallSites(m.program).stack(pbx.OpCallHost, index)
			return trap
		}
		m.links = append(m.links, link)
	}
	for index, declared := range m.program.Intrinsics {
		if trap := m.linkIntrinsic(declared); trap != nil {
			trap.Stack = findCallSites(m.program).stack(pbx.OpIntrinsic, index)
			return trap
		}
	}
	return nil
}

func trapf(code fault.Code, format string, args ...any) *fault.Fault {
	return fault.New(code, fmt.Sprintf(format, args...))
}

func (m *Machine) linkHostCall(declared pbx.HostCall) (lower.Link, *fault.Fault) {
	name := declared.Module + "." + declared.Name
	domain := slices.IndexFunc(m.config.Contracts, func(c *contract.Contract) bool { return c.Domain == declared.Module })
	if domain < 0 {
		return lower.Link{}, trapf(fault.UnknownSyscall, "the game calls %s, but this console has no domain %q; "+
			"get its plugin from the game's author, and add it with prometeu plugin install", name, declared.Module)
	}
	offered := m.config.Contracts[domain]
	index := offered.Lookup(declared.Name, declared.Version)
	switch newest := offered.CallIndex(declared.Name); {
	case newest < 0:
		return lower.Link{}, trapf(fault.UnknownSyscall, "the game calls %s, but %s has no such call", name, declared.Module)
	case index < 0:
		return lower.Link{}, trapf(fault.UnknownSyscall, "the game calls version %d of %s, but this console has version %d",
			declared.Version, name, offered.Calls[newest].Version)
	case offered.Calls[index].Console:
		return lower.Link{}, trapf(fault.UnknownSyscall, "the game calls %s, which only the console may call", name)
	case !slices.Contains(m.config.Capabilities, declared.Module):
		return lower.Link{}, trapf(fault.MissingCapability, "the game calls %s, but lacks the capability %q", name, declared.Module)
	}
	call := &offered.Calls[index]
	expected := pbx.Signature{Params: slotsOf(call.GameParams()), Results: slotsOf(call.GameResults())}
	return lower.Link{Domain: domain, Call: index, Cost: call.Cost, IsCommand: call.IsCommand()}, m.compareSignatures(name, declared.Signature, expected)
}

func (m *Machine) linkIntrinsic(declared pbx.Intrinsic) *fault.Fault {
	expected, known := pbx.BuiltinSignature(declared.Name)
	if _, isTable := m.config.Registers[declared.Name]; isTable && !known {
		expected, known = pbx.RegisterSignature(), true
	}
	if m.config.Debugger != nil && (declared.Name == pbx.ProbeFrame || declared.Name == pbx.ProbeStatement) {
		expected, known = pbx.ProbeSignature(), true
	}
	if !known {
		return trapf(fault.UnknownIntrinsic, "the game uses the intrinsic %s, which this console does not have", declared.Name)
	}
	return m.compareSignatures(declared.Name, declared.Signature, expected)
}

func (m *Machine) compareSignatures(name string, declared, expected pbx.Signature) *fault.Fault {
	names := m.program.TypeNames
	switch {
	case len(declared.Params) != len(expected.Params):
		return trapf(fault.BadArity, "%s takes %s, but the game passes %s", name, names(expected.Params), names(declared.Params))
	case !slices.Equal(declared.Params, expected.Params):
		return trapf(fault.BadArgType, "%s takes %s, but the game passes %s", name, names(expected.Params), names(declared.Params))
	case !slices.Equal(declared.Results, expected.Results):
		return trapf(fault.BadCallShape, "%s returns %s, but the game expects %s", name, names(expected.Results), names(declared.Results))
	}
	return nil
}

// Reads reports whether the program was linked to one of Config.Registers.
func (m *Machine) Reads(table string) bool {
	_, isLinked := m.layout.Registers[table]
	return isLinked
}
