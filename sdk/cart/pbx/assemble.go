package pbx

import (
	"slices"
	"strconv"
	"strings"
)

// Assemble reads a program's text form. Like Encode it verifies nothing, so a faulty program can be written down.
func Assemble(text string) (*Program, error) {
	a := &assembler{operations: map[string]Op{}}
	for op := OpInt; op < opCount; op++ {
		a.operations[op.String()] = op
	}
	for kind := range a.labels {
		a.labels[kind] = map[string]int64{}
	}
	// A label may be used before its declaration, so the first pass only learns the labels and listed strings.
	a.read(text)
	if a.err == nil {
		a.resolving = true
		a.read(text)
	}
	if a.err != nil {
		return nil, a.err
	}
	a.program.Strings = a.strings
	return a.program, nil
}

type assembler struct {
	tokens
	program    *Program
	operations map[string]Op
	labels     [operandCount]map[string]int64 // for strings, by their text
	strings    []string
	resolving  bool
}

func (a *assembler) read(text string) {
	a.tokens, a.program = newTokens(text), &Program{}
	a.expect("pbx")
	if version := a.integer(a.take(), 32); version < 1 || version > Version {
		a.fail("this is PBX version %d, and the assembler reads up to version %d", version, Version)
	}
	for a.next != "" {
		a.declaration()
	}
}

func (a *assembler) declaration() {
	p := a.program
	switch keyword := a.take(); keyword {
	case "type":
		p.Types = append(p.Types, a.definition())
	case "string":
		if text := a.quoted(); !a.resolving {
			a.addString(text)
		}
	case "data":
		p.Data = append(p.Data, a.data())
	case "global":
		p.Globals = append(p.Globals, Global{a.named(globalIndex, len(p.Globals)), a.slotType()})
	case "host":
		a.declare(hostCallIndex, len(p.HostCalls))
		p.HostCalls = append(p.HostCalls, HostCall{a.quoted(), a.quoted(), int(a.integer(a.take(), 32)), a.signature()})
	case "intrinsic":
		p.Intrinsics = append(p.Intrinsics, Intrinsic{a.named(intrinsicIndex, len(p.Intrinsics)), a.signature()})
	case "impl":
		a.declare(implIndex, len(p.Impls))
		impl := Impl{Interface: a.slotType(), Context: a.slotType()}
		for a.expect("("); a.until(")"); {
			impl.Functions = append(impl.Functions, a.smallOperand(functionIndex))
		}
		p.Impls = append(p.Impls, impl)
	case "export":
		p.Exports = append(p.Exports, Export{a.quoted(), a.smallOperand(functionIndex)})
	case "schema":
		p.Schema = a.quoted()
	case "func":
		p.Functions = append(p.Functions, a.function())
	default:
		a.unexpected("type, string, data, global, host, intrinsic, impl, export, func or schema", keyword)
	}
}

func (a *assembler) addString(text string) {
	if _, known := a.labels[stringIndex][text]; !known {
		a.labels[stringIndex][text] = int64(len(a.strings))
	}
	a.strings = append(a.strings, text)
}

func (a *assembler) declare(table operand, index int) string {
	label := a.take()
	if !strings.HasPrefix(label, "$") {
		a.unexpected("a label such as $name", label)
	} else if first, known := a.labels[table][label]; known && first != int64(index) {
		a.fail("%q is declared twice", label)
	}
	a.labels[table][label] = int64(index)
	return strings.TrimPrefix(label, "$")
}

// named declares a label and returns the entry's name: the string that follows, or else the label's own text.
func (a *assembler) named(table operand, index int) string {
	name := a.declare(table, index)
	if strings.HasPrefix(a.next, `"`) {
		return a.quoted()
	}
	return name
}

func (a *assembler) lookUp(table operand, label string) int64 {
	index, known := a.labels[table][label]
	if !strings.HasPrefix(label, "$") {
		a.unexpected("a label such as $name", label)
	} else if !known && a.resolving {
		a.fail("%q is not declared", label)
	}
	return index
}

func (a *assembler) operand(kind operand) int64 {
	if kind == noOperand {
		return 0
	}
	if raw, isRaw := strings.CutPrefix(a.next, "#"); isRaw {
		a.take()
		return a.integer(raw, 64)
	}
	switch kind {
	case number:
		return a.integer(a.take(), 64)
	case floatBits:
		token := a.take()
		value, err := strconv.ParseFloat(token, 64)
		if err != nil {
			a.unexpected("a float", token)
		}
		return FloatBits(value)
	case boolean:
		return a.oneOf(booleanNames[:])
	case trapKind:
		return a.oneOf(trapKindNames[:])
	case typeOperand:
		return int64(a.namedType())
	case stringIndex:
		text := a.quoted()
		if _, known := a.labels[stringIndex][text]; !known && a.resolving {
			a.addString(text)
		}
		return a.labels[stringIndex][text]
	}
	return a.lookUp(kind, a.take())
}

func (a *assembler) smallOperand(kind operand) int32 {
	value := a.operand(kind)
	if value != int64(int32(value)) {
		a.fail("%d is out of range", value)
	}
	return int32(value)
}

func (a *assembler) oneOf(names []string) int64 {
	token := a.take()
	index := slices.Index(names, token)
	if index < 0 {
		a.unexpected(strings.Join(names, " or "), token)
	}
	return int64(index)
}

func (a *assembler) namedType() Type {
	name, nullable := strings.CutSuffix(a.take(), "?")
	t := Type(slices.Index(builtinTypeNames[:], name))
	if strings.HasPrefix(name, "$") {
		t = Declared(int(a.lookUp(typeOperand, name)))
	} else if t < 0 {
		a.unexpected("a type", name)
	}
	if nullable {
		return t.Nullable()
	}
	return t
}

func (a *assembler) slotType() Type { return Type(a.smallOperand(typeOperand)) }

func (a *assembler) types() []Type {
	var types []Type
	for a.expect("("); a.until(")"); {
		types = append(types, a.slotType())
	}
	return types
}

func (a *assembler) signature() Signature {
	params := a.types()
	a.expect("->")
	return Signature{params, a.types()}
}

func (a *assembler) definition() TypeDef {
	definition := TypeDef{Name: a.named(typeOperand, len(a.program.Types)), Kind: Record + Kind(a.oneOf(kindNames[Record:]))}
	if definition.Kind != Interface {
		definition.Slots = a.types()
		return definition
	}
	for a.next == "(" {
		definition.Methods = append(definition.Methods, a.signature())
	}
	return definition
}

// data reads a constant array. Its type must have been declared above it, since that decides how values read.
func (a *assembler) data() Data {
	a.declare(dataIndex, len(a.program.Data))
	data := Data{Type: a.slotType()}
	for a.expect("{"); a.until("}"); {
		if a.resolving {
			data.Values = append(data.Values, a.operand(a.program.dataOperand(data.Type, len(data.Values))))
		} else {
			a.take()
		}
	}
	return data
}

func (a *assembler) function() Function {
	function := Function{Name: a.named(functionIndex, len(a.program.Functions)), Signature: a.signature(), Hidden: a.accept("hidden")}
	if a.accept("file") {
		function.File = a.quoted()
	}
	if a.accept("locals") {
		function.Locals = a.types()
	}
	var line int32
	for a.expect("{"); a.until("}"); {
		name := a.take()
		op, known := a.operations[name]
		if !known {
			a.unexpected("an operation", name)
		}
		in := Instruction{Op: op, A: a.operand(opTable[op].a), B: a.smallOperand(opTable[op].b)}
		if strings.HasPrefix(a.next, "@") {
			line = int32(a.integer(a.take()[1:], 32))
		}
		in.Line = line
		function.Code = append(function.Code, in)
	}
	return function
}
