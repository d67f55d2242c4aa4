package pbx

import "encoding/binary"

// Version is the newest version of the binary and text forms. Version 1 has no schema.
const Version = 2

func (p *Program) version() int64 { return int64(min(1+len(p.Schema), Version)) }

const magic = "PBX\x00"

// newLineFlag marks an operation's byte when a change of line follows it.
const newLineFlag = 0x80

// Encode returns a program's binary form. It verifies nothing, so that faulty programs can be made for tests.
func Encode(p *Program) []byte {
	w := &writer{bytes: []byte(magic)}
	w.number(p.version())
	writeList(w, p.Types, func(definition TypeDef) {
		w.number(int64(definition.Kind))
		w.text(definition.Name)
		w.types(definition.Slots)
		writeList(w, definition.Methods, w.signature)
	})
	writeList(w, p.Strings, w.text)
	writeList(w, p.Data, func(data Data) {
		w.slotType(data.Type)
		writeList(w, data.Values, w.number)
	})
	writeList(w, p.Globals, func(global Global) {
		w.text(global.Name)
		w.slotType(global.Type)
	})
	writeList(w, p.HostCalls, func(call HostCall) {
		w.text(call.Module)
		w.text(call.Name)
		w.number(int64(call.Version))
		w.signature(call.Signature)
	})
	writeList(w, p.Intrinsics, func(intrinsic Intrinsic) {
		w.text(intrinsic.Name)
		w.signature(intrinsic.Signature)
	})
	writeList(w, p.Impls, func(impl Impl) {
		w.slotType(impl.Interface)
		w.slotType(impl.Context)
		writeList(w, impl.Functions, func(index int32) { w.number(int64(index)) })
	})
	writeList(w, p.Functions, w.function)
	writeList(w, p.Exports, func(export Export) {
		w.text(export.Name)
		w.number(int64(export.Function))
	})
	if p.Schema != "" {
		w.text(p.Schema)
	}
	return w.bytes
}

type writer struct{ bytes []byte }

func writeList[T any](w *writer, items []T, write func(T)) {
	w.number(int64(len(items)))
	for _, item := range items {
		write(item)
	}
}

func (w *writer) number(value int64) { w.bytes = binary.AppendVarint(w.bytes, value) }
func (w *writer) slotType(t Type)    { w.number(int64(t)) }
func (w *writer) types(types []Type) { writeList(w, types, w.slotType) }

func (w *writer) text(text string) {
	w.number(int64(len(text)))
	w.bytes = append(w.bytes, text...)
}

func (w *writer) signature(signature Signature) {
	w.types(signature.Params)
	w.types(signature.Results)
}

func (w *writer) function(function Function) {
	w.text(function.Name)
	w.text(function.File)
	if function.Hidden {
		w.number(1)
	} else {
		w.number(0)
	}
	w.signature(function.Signature)
	w.types(function.Locals)
	var line int32
	writeList(w, function.Code, func(in Instruction) {
		if in.Line == line {
			w.bytes = append(w.bytes, byte(in.Op))
		} else {
			w.bytes = append(w.bytes, byte(in.Op)|newLineFlag)
			w.number(int64(in.Line - line))
			line = in.Line
		}
		if in.Op.valid() && opTable[in.Op].a != noOperand {
			w.number(in.A)
		}
		if in.Op.valid() && opTable[in.Op].b != noOperand {
			w.number(int64(in.B))
		}
	})
}
