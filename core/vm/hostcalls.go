package vm

import (
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/lower"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// maxHostBytes is the most that a game's calls may send in one frame, windows aside.
const maxHostBytes = 64 << 20

// cyclesPerWindowByte prices a byte that is copied between processes, and to or from a file.
const cyclesPerWindowByte = 2

// callHost makes a query, or a command that has a str or bytes. Translated code packs other commands itself.
func (m *Machine) callHost(index int) int64 {
	declared, link := &m.program.HostCalls[index], m.links[index]
	call := &m.config.Contracts[link.Domain].Calls[link.Call]
	m.values = m.values[:0]
	for position, slot := range declared.Params {
		m.values = append(m.values, m.value(position, slot))
	}
	sent, windows := measure(call, m.values)
	m.charge(call.Cost + sent + windows*cyclesPerWindowByte)
	if link.IsCommand {
		m.appendCommand(link, sent)
		return 0
	}
	m.flush()
	m.countHostBytes(sent)
	results, err := m.config.Host.Query(link.Domain, link.Call, m.values)
	if err != nil {
		m.stop(err)
	}
	if !slices.EqualFunc(results, declared.Results, func(result wire.Value, slot pbx.Type) bool { return slotTypes[result.Kind] == slot }) {
		m.stop(fault.New(fault.Internal, fmt.Sprintf("the console answered %s.%s with (%s)", declared.Module, declared.Name, wire.FormatValues(results))))
	}
	return m.receive(results)
}

func (m *Machine) value(argument int, slot pbx.Type) wire.Value {
	value := wire.Value{Kind: wire.Kind(slices.Index(slotTypes[:], slot))}
	switch {
	case slot.IsReference():
		value.Bytes = m.blob(argument)
	case slot == pbx.Float:
		value.Int = pbx.FloatBits(m.float(argument))
	default:
		value.Int = m.argument(argument)
	}
	return value
}

// measure returns the packed size of a call's plain arguments, and the most that its windows move.
func measure(call *contract.Call, args []wire.Value) (sent, windows int64) {
	sent = wire.CommandHeader
	for _, param := range call.Params {
		length := int64(len(args[0].Bytes))
		if param.Type == contract.SendWindow || param.Type == contract.FillWindow {
			windows, args = windows+max(0, min(args[2].Int, length)), args[3:]
		} else {
			sent, args = sent+abi.Word+abi.Align(length), args[1:]
		}
	}
	return sent, windows
}

// receive gives a query's results to the code, and returns the first.
func (m *Machine) receive(results []wire.Value) (first int64) {
	for index, result := range slices.Backward(results) {
		first = result.Int
		if result.Kind == wire.KindBool && result.Bool() {
			first = 1
		} else if result.Kind >= wire.KindStr {
			first = m.newBlob(result.Bytes)
			m.held = append(m.held, uint32(first))
		}
		m.setResult(index, first)
	}
	m.held = m.held[:0]
	return first
}

func (m *Machine) countHostBytes(count int64) {
	if m.hostBytes += count; m.hostBytes > maxHostBytes {
		m.trap(fault.FrameBudget, "the frame's host calls are past the limit of %d MiB", maxHostBytes>>20)
	}
}

func (m *Machine) appendCommand(link lower.Link, size int64) {
	call := link.Call | int(m.site.Origin)<<wire.OriginShift
	global, buffer := abi.GlobalCursors+link.Domain, int64(m.layout.Buffers[link.Domain])
	if m.engine.get(global)+size > buffer+abi.CommandBufferSize {
		m.flush()
	}
	if size <= abi.CommandBufferSize {
		cursor := m.engine.get(global)
		wire.AppendCommand(m.memory[cursor:cursor], call, m.values...)
		m.engine.set(global, cursor+size)
		return
	}
	m.countHostBytes(size)
	if err := m.config.Host.Commands(link.Domain, wire.AppendCommand(nil, call, m.values...)); err != nil {
		m.stop(err)
	}
}

// flush hands over the commands in mid-frame.
func (m *Machine) flush() {
	if err := m.handOverCommands(); err != nil {
		m.stop(err)
	}
	m.countHostBytes(0)
}

func (m *Machine) handOverCommands() error {
	for domain, buffer := range m.layout.Buffers {
		if batch := m.memory[buffer:m.engine.get(abi.GlobalCursors+domain)]; len(batch) > 0 {
			m.engine.set(abi.GlobalCursors+domain, int64(buffer))
			m.hostBytes += int64(len(batch))
			if err := m.config.Host.Commands(domain, batch); err != nil {
				return err
			}
		}
	}
	return nil
}
