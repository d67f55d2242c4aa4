package emit

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// slots returns the layout of a value. Nothing is boxed:
//
//	enum, Asset              int
//	tuple                    its parts, side by side
//	optional of a reference  that reference, or null
//	any other optional       bool, then the value
//	result                   int, then the value
//
// The value in an optional or a result may be absent, so its references are nullable there.
func (e *emitter) slots(t *types.Type) []pbx.Type {
	t = t.Unlabeled()
	if t.Kind == types.KindCallback {
		t = t.Structure
	}
	slots, known := e.layouts[t]
	if !known {
		slots = e.layOut(t)
		e.layouts[t] = slots
	}
	return slots
}

func (e *emitter) layOut(t *types.Type) []pbx.Type {
	switch t.Kind {
	case types.KindVoid:
		return nil
	case types.KindFloat:
		return []pbx.Type{pbx.Float}
	case types.KindBool:
		return []pbx.Type{pbx.Bool}
	case types.KindStr:
		return []pbx.Type{pbx.Str}
	case types.KindBytes:
		return []pbx.Type{pbx.Bytes}
	case types.KindTuple:
		return e.fieldSlots(t.Fields)
	case types.KindResult:
		return e.appendNullable([]pbx.Type{pbx.Int}, t.Element)
	case types.KindLoose:
		return e.appendNullable(nil, t.Element)
	case types.KindOptional:
		if t.Element.IsReference() {
			return e.appendNullable(nil, t.Element)
		}
		return e.appendNullable([]pbx.Type{pbx.Bool}, t.Element)
	}
	if t.IsReference() {
		return []pbx.Type{pbx.Declared(push(&e.declared, t))}
	}
	return []pbx.Type{pbx.Int}
}

func (e *emitter) appendNullable(slots []pbx.Type, t *types.Type) []pbx.Type {
	for _, slot := range e.slots(t) {
		if slot.IsReference() {
			slot = slot.Nullable()
		}
		slots = append(slots, slot)
	}
	return slots
}

func (e *emitter) fieldSlots(fields []types.Field) []pbx.Type {
	var slots []pbx.Type
	for _, field := range fields {
		slots = append(slots, e.slots(field.Type)...)
	}
	return slots
}

// tagSlots is how many slots of an optional or a result come before its value.
func tagSlots(t *types.Type) int { return t.Slots - t.Element.Slots }

// wrapping returns the tag that starts a Wrap, if it has one, and the slots to leave blank if it has no value.
func (e *emitter) wrapping(wrap *hir.Wrap) (tag hir.Expr, absent []pbx.Type) {
	if wrap.Value == nil {
		absent = e.slots(wrap.T)[tagSlots(wrap.T):]
	}
	if wrap.T.Kind == types.KindResult || tagSlots(wrap.T) == 0 {
		return wrap.Tag, absent
	}
	present := &hir.Const{Typed: hir.Of(types.Bool)}
	if wrap.Value != nil {
		present.Bits = 1
	}
	return present, absent
}

// defineTypes fills in the types that were given a number, which may give numbers to more.
func (e *emitter) defineTypes() {
	for i := 0; i < len(e.declared); i++ {
		t := e.declared[i]
		definition := pbx.TypeDef{Name: t.String()}
		switch t.Kind {
		case types.KindArray:
			definition.Kind, definition.Slots = pbx.Array, e.slots(t.Element)
		case types.KindStruct, types.KindMap, types.KindUnion:
			definition.Kind, definition.Slots = pbx.Record, e.fieldSlots(t.Fields)
		default:
			definition.Kind = pbx.Interface
			for _, method := range t.Methods {
				definition.Methods = append(definition.Methods,
					pbx.Signature{Params: e.fieldSlots(method.Params), Results: e.slots(method.Result)})
			}
		}
		e.out.Types = append(e.out.Types, definition)
	}
}
