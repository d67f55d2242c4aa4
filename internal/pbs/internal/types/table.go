package types

import "slices"

// Table makes the types that are built from other types. A type with an Invalid part is Invalid.
type Table struct{ known map[typeKey]*Type }

// typeKey identifies a built type. A list of fields is a chain of links, each of which is a recipe too.
type typeKey struct {
	kind          Kind
	label         string
	first, second *Type
}

const link = KindInvalid

// intern returns the type for a recipe, and tells whether it is new and so needs filling in.
func (table *Table) intern(key typeKey) (t *Type, fresh bool) {
	if t = table.known[key]; t != nil {
		return t, false
	}
	if table.known == nil {
		table.known = map[typeKey]*Type{}
	}
	t = &Type{Kind: key.kind, Slots: 1}
	table.known[key] = t
	return t, true
}

// holder makes an array, a map, an optional or a result. Its other part is a map's key or a result's error.
func (table *Table) holder(kind Kind, other, element *Type) *Type {
	if other == Invalid || element == Invalid {
		return Invalid
	}
	t, fresh := table.intern(typeKey{kind: kind, first: other, second: element})
	if !fresh {
		return t
	}
	t.Element, t.Depth = element, element.Depth+1
	switch {
	case kind == KindMap:
		t.Key = other
	case kind == KindResult:
		t.Error, t.Slots = other, 1+element.Slots
	case kind == KindOptional && !element.IsReference():
		t.Slots = 1 + element.Slots
	}
	if element.unlabeled != nil || other != other.Unlabeled() {
		t.unlabeled = table.holder(kind, other.Unlabeled(), element.Unlabeled())
	}
	return t
}

// Array returns [element].
func (table *Table) Array(element *Type) *Type { return table.holder(KindArray, nil, element) }

// Map returns [key: value].
func (table *Table) Map(key, value *Type) *Type { return table.holder(KindMap, key, value) }

// Optional returns optional value.
func (table *Table) Optional(value *Type) *Type { return table.holder(KindOptional, nil, value) }

// Result returns result<failure> value, where value may be Void.
func (table *Table) Result(failure, value *Type) *Type {
	return table.holder(KindResult, failure, value)
}

// Tuple returns the tuple of these parts.
func (table *Table) Tuple(parts []Field) *Type {
	if slices.ContainsFunc(parts, func(part Field) bool { return part.Type == Invalid }) {
		return Invalid
	}
	t, fresh := table.intern(typeKey{kind: KindTuple, first: table.chain(parts)})
	if !fresh {
		return t
	}
	t.Fields, t.Slots = parts, CountSlots(parts)
	for _, part := range parts {
		t.Depth = max(t.Depth, part.Type.Depth+1)
	}
	if plain := unlabeled(parts); !slices.Equal(plain, parts) {
		t.unlabeled = table.Tuple(plain)
	}
	return t
}

// Callback returns the nameless callback type with a method's signature.
func (table *Table) Callback(method Method) *Type {
	params := make([]Field, len(method.Params))
	for i, param := range method.Params {
		params[i].Type = param.Type
	}
	t, fresh := table.intern(typeKey{kind: KindCallback, first: table.chain(params), second: method.Result})
	if !fresh {
		return t
	}
	t.Methods, t.Structure, t.Depth = []Method{{Name: "fn", Params: params, Result: method.Result}}, t, method.Result.Depth+1
	for _, param := range params {
		t.Depth = max(t.Depth, param.Type.Depth+1)
	}
	if plain := unlabeled(params); !slices.Equal(plain, params) || method.Result.unlabeled != nil {
		t.unlabeled = table.Callback(Method{Params: plain, Result: method.Result.Unlabeled()})
		t.Structure = t.unlabeled
	}
	return t
}

// List returns a value that stands for these types in this order, to key a map with.
func (table *Table) List(list []*Type) *Type {
	var last *Type
	for _, t := range list {
		last, _ = table.intern(typeKey{kind: link, first: last, second: t})
	}
	return last
}

func (table *Table) chain(fields []Field) *Type {
	var last *Type
	for _, field := range fields {
		last, _ = table.intern(typeKey{kind: link, label: field.Name, first: last, second: field.Type})
	}
	return last
}

func unlabeled(fields []Field) []Field {
	plain := make([]Field, len(fields))
	for i, field := range fields {
		plain[i].Type = field.Type.Unlabeled()
	}
	return plain
}
