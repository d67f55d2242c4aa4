package debug

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A Value is the slots of one type, laid out as package emit does.
type Value struct {
	view  View
	t     *types.Type
	slots []uint64
	// constant stands for the slots of a value that is not in the game's memory.
	constant hir.Expr
}

// Type writes the value's type.
func (v Value) Type() string { return v.t.String() }

func (v Value) address() uint32 { return uint32(v.slots[0]) }

func (v Value) isUnset() bool { return v.constant == nil && v.t.IsReference() && v.slots[0] == 0 }

func (v Value) isArray() bool { return v.t.Kind == types.KindArray || v.t.Kind == types.KindBytes }

func (v Value) with(t *types.Type, slots ...uint64) Value {
	if t.Kind == types.KindLoose {
		t = t.Element
	}
	return Value{v.view, t, slots[:t.Slots], nil}
}

func (v View) ofConstant(constant hir.Expr) Value {
	value := Value{v, constant.Type(), []uint64{1}, constant}
	if plain, isPlain := constant.(*hir.Const); isPlain && plain.T != types.Str {
		value.slots[0], value.constant = uint64(plain.Bits), nil
	}
	return value
}

func (v Value) text() string {
	if constant, isConstant := v.constant.(*hir.Const); isConstant {
		return constant.Text
	}
	return string(v.view.Text(v.address()))
}

func (v Value) field(index int) Value {
	slots := v.slots
	if constant, isConstant := v.constant.(*hir.Tuple); isConstant {
		return v.view.ofConstant(constant.Parts[index])
	} else if v.t.IsReference() {
		slots = v.view.Record(v.address())
	}
	return v.with(v.t.Fields[index].Type, slots[types.CountSlots(v.t.Fields[:index]):]...)
}

// named is for the records of the library.
func (v Value) named(name string) Value { return v.field(v.t.FieldIndex(name)) }

// Len is the length of an array or of bytes, and otherwise 0.
func (v Value) Len() int {
	if v = v.inner(); !v.isArray() || v.isUnset() {
		return 0
	} else if constant, isConstant := v.constant.(*hir.Data); isConstant {
		return len(constant.Elements)
	}
	return v.view.Length(v.address())
}

// Element gives one of Len.
func (v Value) Element(index int) Value {
	if v = v.inner(); v.t == types.Bytes {
		return v.with(types.Int, uint64(v.view.Text(v.address())[index]))
	} else if constant, isConstant := v.constant.(*hir.Data); isConstant {
		return v.view.ofConstant(constant.Elements[index])
	}
	return v.with(v.t.Element, v.view.Element(v.address(), index)...)
}

// content gives what an optional or a result holds.
func (v Value) content() (held Value, isHeld bool) {
	if constant, isConstant := v.constant.(*hir.Wrap); isConstant {
		if constant.Value == nil {
			return v, false
		}
		return v.view.ofConstant(constant.Value), true
	}
	return v.with(v.t.Element, v.slots[v.t.Slots-v.t.Element.Slots:]...), (v.slots[0] != 0) == (v.t.Kind == types.KindOptional)
}

// inner looks through an optional, a result, a contract or a closure, to what has the fields.
func (v Value) inner() Value {
	switch v.t.Kind {
	case types.KindOptional, types.KindResult:
		if held, isHeld := v.content(); isHeld {
			return held.inner()
		}
	case types.KindContract, types.KindCallback:
		if v.address() != 0 {
			return v.view.record(v.address())
		}
	}
	return v
}

// Fields gives the named parts of a value, a map's entries among them, but no more than so many.
func (v Value) Fields(most int) (found []Variable) {
	switch v = v.inner(); {
	case v.isUnset():
	case v.t.Kind == types.KindMap:
		v.entries(func(key, value Value) bool {
			found = append(found, Variable{key.String(), value})
			return len(found) < most
		})
	case v.t.Kind == types.KindUnion:
		for index, field := range v.t.Fields {
			if name, isOwn := strings.CutPrefix(field.Name, v.caseName()+"."); isOwn {
				found = append(found, Variable{name, v.field(index)})
			}
		}
	default:
		for index, field := range v.t.Fields {
			found = append(found, Variable{cmp.Or(field.Name, strconv.Itoa(index)), v.field(index)})
		}
	}
	return found[:min(len(found), most)]
}

// entries follows the record that the library keeps a map in.
func (v Value) entries(visit func(key, value Value) bool) {
	entries := v.named("entries")
	for index := range entries.Len() {
		entry := entries.Element(index)
		if value, isLive := entry.named("value").content(); isLive && !visit(entry.named("key"), value) {
			return
		}
	}
}

func (v Value) caseName() string {
	if v.t.Kind == types.KindUnion && len(v.t.Fields) > 0 {
		return v.t.Cases[v.field(0).slots[0]]
	}
	return v.t.Cases[min(v.slots[0], uint64(len(v.t.Cases)-1))]
}

// String writes the value on one line, cut short if it is long or deep.
func (v Value) String() string { return v.show(3) }

func (v Value) show(depth int) string {
	const mostParts, mostText = 8, 1000
	switch t := v.t; {
	case v.isUnset():
		return "(not set yet)"
	case t == types.Void:
		return ""
	case t == types.Int:
		return strconv.FormatInt(int64(v.slots[0]), 10)
	case t == types.Float:
		return pbx.FormatFloat(math.Float64frombits(v.slots[0]))
	case t == types.Bool:
		return strconv.FormatBool(v.slots[0] != 0)
	case t == types.Str:
		if text := v.text(); len(text) <= mostText {
			return strconv.Quote(text)
		}
		return strconv.Quote(v.text()[:mostText]) + "..."
	case t == types.Asset:
		return fmt.Sprint("asset ", v.slots[0])
	case t.Kind == types.KindOptional || t.Kind == types.KindResult:
		held, isHeld := v.content()
		switch {
		case t.Kind == types.KindOptional && isHeld:
			return "some(" + held.show(depth) + ")"
		case t.Kind == types.KindOptional:
			return "none"
		case isHeld:
			return "ok(" + held.show(depth) + ")"
		case v.constant != nil:
			return "err(...)"
		}
		return "err(" + v.with(t.Error, v.slots[0]-1).String() + ")"
	case t.Kind == types.KindContract && v.address() != 0:
		return v.inner().show(depth)
	case t.Kind == types.KindContract || t.Kind == types.KindCallback:
		return t.String()
	}
	var parts []string
	count := v.Len()
	for index := 0; index < min(count, mostParts) && depth > 0; index++ {
		parts = append(parts, v.Element(index).show(depth-1))
	}
	for _, field := range v.Fields(mostParts + 1) {
		if count++; len(parts) < mostParts && depth > 0 {
			parts = append(parts, field.Name+": "+field.show(depth-1))
		}
	}
	if len(parts) < count {
		parts = append(parts, "...")
	}
	switch inside := strings.Join(parts, ", "); {
	case v.isArray() || v.t.Kind == types.KindMap:
		return "[" + inside + "]"
	case v.t.Cases == nil:
		return v.t.Name + "(" + inside + ")"
	case inside != "":
		return v.t.Name + "." + v.caseName() + "(" + inside + ")"
	}
	return v.t.Name + "." + v.caseName()
}
