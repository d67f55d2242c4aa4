package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/core/vm/internal/ir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// appendsInline tells whether a host call is a command of fixed size, which translated code packs by itself.
func (t *translator) appendsInline(call int64) bool {
	return t.links[call].IsCommand && !slices.ContainsFunc(t.program.HostCalls[call].Params, pbx.Type.IsReference)
}

func (a *activation) callHost(in pbx.Instruction) {
	call := a.program.HostCalls[in.A]
	if a.appendsInline(in.A) {
		// The header is one more argument, since a helper serves every origin.
		size := int64(len(call.Params)) * abi.Word
		a.push(a.Int(size<<32 | int64(a.origin())<<wire.OriginShift | int64(a.links[in.A].Call)))
		a.expandIfHot(in, len(call.Params)+1)
		return
	}
	site := a.site(abi.Host, in.A)
	site.Origin = a.origin()
	a.push(a.Serve(site, a.effectsOf(in).Writes, a.irTypes(call.Results), a.pop(len(call.Params))...)...)
}

// origin numbers the present line. For library code that was inlined, that is the game's own line which called it.
func (a *activation) origin() wire.Origin {
	position := a.position()
	for position.Caller != nil && (position.Function.Hidden || strings.HasPrefix(position.Function.File, "@")) {
		position = position.Caller
	}
	line := abi.Position{Function: position.Function, Line: position.Line}
	if _, isKnown := a.origins[line]; !isKnown && len(a.origins) < math.MaxUint16 {
		a.origins[line] = wire.Origin(len(a.origins) + 1)
	}
	return a.origins[line]
}

// appendCommand writes a command straight into its domain's buffer, in the wire's own format, so it costs a few stores
// and no call to Go. It tests for room afterwards, so the buffer must have space past its end for one more command.
func (a *activation) appendCommand(call int64) {
	link, header := a.links[call], a.popOne()
	args := a.pop(len(a.program.HostCalls[call].Params))
	size := int64(len(args)) * abi.Word
	a.bill(func() *abi.Position { return abi.HostPosition(&a.program.HostCalls[call], a.position()) })
	a.Spend(min(link.Cost, math.MaxInt32))
	cursor := a.GetGlobal(abi.GlobalCursors + link.Domain)
	command := a.Cast(ir.Address, cursor)
	a.Store(headerField(command, 0, wire.CommandHeader, ir.Immutable), header)
	for index, arg := range args {
		if arg.Type == ir.Float {
			arg = a.FloatBits(arg)
		}
		a.Store(headerField(command, uint32(wire.CommandHeader+index*abi.Word), abi.Word, ir.Immutable), a.Cast(ir.Int, arg))
	}
	cursor = a.Offset(cursor, wire.CommandHeader+size)
	a.SetGlobal(abi.GlobalCursors+link.Domain, cursor)
	a.BeginIf(a.Less(cursor, a.Int(int64(a.layout.Buffers[link.Domain])+abi.CommandBufferSize)))
	a.Else()
	a.Serve(a.site(abi.Flush, 0), ir.Classes{}, nil)
	a.End()
}

// builtin says how an intrinsic is done: as one operation, or by a service. Those with neither have their own code.
func builtin(name string) (op ir.Op, service abi.Service) {
	switch name {
	case "float.sqrt":
		op = ir.FloatSqrt
	case "float.floor":
		op = ir.FloatFloor
	case "float.ceil":
		op = ir.FloatCeil
	case "float.trunc":
		op = ir.FloatTrunc
	case "float.abs":
		op = ir.FloatAbs
	case "float.rem":
		service = abi.FloatRem
	case "float.to_str":
		service = abi.FloatToStr
	case "int.to_str":
		service = abi.IntToStr
	case "str.compare":
		service = abi.StrCompare
	case "str.find":
		service = abi.StrFind
	case "str.to_int":
		service = abi.StrToInt
	case "str.to_float":
		service = abi.StrToFloat
	case "str.to_bytes":
		service = abi.StrToBytes
	case "str.slice", "bytes.to_str":
		service = abi.Slice
	case "bytes.copy", "bytes.copy_str":
		service = abi.BytesCopy
	case "bytes.fill":
		service = abi.BytesFill
	case pbx.ProbeFrame, pbx.ProbeStatement:
		service = abi.Probe
	}
	return op, service
}

func intrinsicEffects(intrinsic pbx.Intrinsic) (effects ir.Effects) {
	if _, service := builtin(intrinsic.Name); service == abi.BytesCopy || service == abi.BytesFill || service == abi.Probe {
		effects.Writes = effects.Writes.With(bytesClass)
	}
	effects.Collects = slices.ContainsFunc(intrinsic.Results, pbx.Type.IsReference)
	return effects
}

func (a *activation) intrinsic(in pbx.Instruction) {
	intrinsic := a.program.Intrinsics[in.A]
	switch op, service := builtin(intrinsic.Name); {
	case op != 0:
		a.push(a.FloatUnary(op, a.popOne()))
	case service == abi.IntToStr:
		a.numberText(in)
	case service == abi.Slice || service == abi.BytesCopy || service == abi.StrToBytes || service == abi.StrFind:
		a.callHelper(in, len(intrinsic.Params), a.irTypes(intrinsic.Results)...)
	case service != 0:
		a.serve(service, in, len(intrinsic.Params), a.irTypes(intrinsic.Results)...)
	case intrinsic.Name == "float.to_bits":
		a.push(a.FloatBits(a.popOne()))
	case intrinsic.Name == "float.from_bits":
		a.push(a.Cast(ir.Float, a.popOne()))
	case intrinsic.Name == "str.hash":
		a.cachedHash()
	default:
		a.readRegister(a.layout.Registers[intrinsic.Name])
	}
}

func (a *activation) expandIntrinsic(in pbx.Instruction) {
	switch _, service := builtin(a.program.Intrinsics[in.A].Name); service {
	case abi.Slice:
		a.withFastPath(in, service, a.fastSlice)
	case abi.BytesCopy:
		a.withFastPath(in, service, a.fastCopy)
	case abi.StrFind:
		a.withFastPath(in, service, a.fastFind)
	case abi.StrToBytes:
		a.withFastPath(in, service, a.fastClone)
	case abi.IntToStr:
		a.withFastPath(in, service, a.fastDigits)
	}
}

// readRegister reads from the zero page when the index is out of range. Registers don't change within a frame.
func (a *activation) readRegister(table abi.Table) {
	index := a.popOne()
	address := a.Index(a.Constant(ir.Address, int64(table.Address)), index, abi.Word)
	address = a.Select(a.Below(index, a.Int(int64(table.Length))), address, a.Constant(ir.Address, 0))
	a.push(a.Load(headerField(address, 0, abi.Word, ir.Immutable)))
}
