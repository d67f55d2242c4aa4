package pbx

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var (
	kindNames     = [...]string{Record: "record", Array: "array", Interface: "interface"}
	trapKindNames = [...]string{TrapExplicit: "EXPLICIT", TrapOutOfBounds: "OUT_OF_BOUNDS"}
	booleanNames  = [...]string{"false", "true"}
)

const (
	valuesPerLine = 16
	maxIndent     = 32 // so that deep nesting can't make the text grow quadratically
	maxLabel      = 64 // and likewise long names and strings, which every use would repeat
)

// Disassemble returns a program's text form, which Assemble turns back into the same program. It needs no Verify:
// whatever has no name is written as #number.
func Disassemble(p *Program) string {
	d := &disassembler{program: p}
	d.chooseLabels()
	fmt.Fprintf(d, "pbx %d\n", p.version())
	section(d, p.Types, d.definition)
	section(d, p.Strings, func(_ int, text string) { fmt.Fprintf(d, "string %q\n", text) })
	section(d, p.Data, d.data)
	section(d, p.Globals, func(index int, global Global) {
		fmt.Fprintf(d, "global %s %s\n", d.declare(globalIndex, index, global.Name), d.typeName(global.Type))
	})
	section(d, p.HostCalls, func(index int, call HostCall) {
		fmt.Fprintf(d, "host %s %q %q %d %s\n", d.labels[hostCallIndex][index], call.Module, call.Name,
			call.Version, d.signature(call.Signature))
	})
	section(d, p.Intrinsics, func(index int, intrinsic Intrinsic) {
		fmt.Fprintf(d, "intrinsic %s %s\n", d.declare(intrinsicIndex, index, intrinsic.Name), d.signature(intrinsic.Signature))
	})
	section(d, p.Impls, func(index int, impl Impl) {
		functions := list(impl.Functions, func(function int32) string { return d.operand(functionIndex, int64(function)) })
		fmt.Fprintf(d, "impl %s %s %s %s\n", d.labels[implIndex][index], d.typeName(impl.Interface), d.typeName(impl.Context), functions)
	})
	section(d, p.Exports, func(_ int, export Export) {
		fmt.Fprintf(d, "export %q %s\n", export.Name, d.operand(functionIndex, int64(export.Function)))
	})
	for index := range p.Functions {
		d.function(index)
	}
	if p.Schema != "" {
		fmt.Fprintf(d, "\nschema %q\n", p.Schema)
	}
	return d.String()
}

type disassembler struct {
	strings.Builder
	program *Program
	labels  [operandCount][]string
}

func section[T any](d *disassembler, items []T, write func(int, T)) {
	for index, item := range items {
		if index == 0 {
			d.WriteByte('\n')
		}
		write(index, item)
	}
}

func list[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for index, item := range items {
		names[index] = name(item)
	}
	return "(" + strings.Join(names, " ") + ")"
}

func (d *disassembler) chooseLabels() {
	p := d.program
	d.labels[boolean], d.labels[trapKind] = booleanNames[:], trapKindNames[:]
	d.labels[typeOperand] = labelsFor(p.Types, func(definition TypeDef) string { return definition.Name })
	d.labels[dataIndex] = labelsFor(p.Data, func(Data) string { return "data" })
	d.labels[globalIndex] = labelsFor(p.Globals, func(global Global) string { return global.Name })
	d.labels[hostCallIndex] = labelsFor(p.HostCalls, func(call HostCall) string { return call.Module + "." + call.Name })
	d.labels[intrinsicIndex] = labelsFor(p.Intrinsics, func(intrinsic Intrinsic) string { return intrinsic.Name })
	d.labels[functionIndex] = labelsFor(p.Functions, func(function Function) string { return function.Name })
	d.labels[implIndex] = labelsFor(p.Impls, func(impl Impl) string { return p.TypeName(impl.Interface) })

	// A quoted string means the first entry with that text.
	seen := map[string]bool{}
	for index, text := range p.Strings {
		label := "#" + strconv.Itoa(index)
		if !seen[text] && len(text) <= 4*maxLabel {
			label = strconv.Quote(text)
		}
		seen[text] = true
		d.labels[stringIndex] = append(d.labels[stringIndex], label)
	}
}

// labelsFor makes a distinct word of each name. A repeated one gains "~" and its index.
func labelsFor[T any](items []T, name func(T) string) []string {
	labels, taken := make([]string, len(items)), map[string]bool{}
	for index, item := range items {
		word := name(item)
		word = "$" + strings.Map(func(letter rune) rune {
			if letter <= ' ' || letter >= '~' || letter == '?' || strings.ContainsRune(delimiters, letter) {
				return '_'
			}
			return letter
		}, word[:min(len(word), maxLabel)])
		if taken[word] {
			word += "~" + strconv.Itoa(index)
		}
		labels[index], taken[word] = word, true
	}
	return labels
}

// declare returns an entry's label, and its name too where the label doesn't give it.
func (d *disassembler) declare(table operand, index int, name string) string {
	label := d.labels[table][index]
	if label[1:] == name {
		return label
	}
	return label + " " + strconv.Quote(name)
}

func (d *disassembler) typeName(t Type) string {
	if d.program.Definition(t) != nil {
		if t.IsNullable() {
			return d.labels[typeOperand][t.Index()] + "?"
		}
		return d.labels[typeOperand][t.Index()]
	}
	if t >= Void && t.NonNull() < firstDeclared {
		return d.program.TypeName(t)
	}
	return "#" + strconv.Itoa(int(t))
}

func (d *disassembler) signature(signature Signature) string {
	return list(signature.Params, d.typeName) + " -> " + list(signature.Results, d.typeName)
}

func (d *disassembler) operand(kind operand, value int64) string {
	switch float := math.Float64frombits(uint64(value)); {
	case kind == number:
		return strconv.FormatInt(value, 10)
	case kind == floatBits && FloatBits(float) == value:
		return FormatFloat(float)
	case kind == typeOperand && value == int64(Type(value)):
		return d.typeName(Type(value))
	case value >= 0 && value < int64(len(d.labels[kind])):
		return d.labels[kind][value]
	}
	return "#" + strconv.FormatInt(value, 10)
}

func (d *disassembler) definition(index int, definition TypeDef) {
	parts := []string{"type", d.declare(typeOperand, index, definition.Name), kindNames[definition.Kind]}
	if definition.Kind != Interface {
		parts = append(parts, list(definition.Slots, d.typeName))
	}
	for _, method := range definition.Methods {
		parts = append(parts, d.signature(method))
	}
	fmt.Fprintln(d, strings.Join(parts, " "))
}

// dataOperand says how the value at a position of a Data is written.
func (p *Program) dataOperand(array Type, position int) operand {
	definition := p.Definition(array)
	if definition == nil || len(definition.Slots) == 0 {
		return number
	}
	switch definition.Slots[position%len(definition.Slots)].NonNull() {
	case Int:
		return number
	case Float:
		return floatBits
	case Bool:
		return boolean
	case Str:
		return stringIndex
	}
	return dataIndex
}

func (d *disassembler) data(index int, data Data) {
	fmt.Fprintf(d, "data %s %s {\n", d.labels[dataIndex][index], d.typeName(data.Type))
	position := 0
	for line := range slices.Chunk(data.Values, valuesPerLine) {
		d.WriteString(" ")
		for _, value := range line {
			d.WriteString(" " + d.operand(d.program.dataOperand(data.Type, position), value))
			position++
		}
		d.WriteByte('\n')
	}
	d.WriteString("}\n")
}

func (d *disassembler) function(index int) {
	function := &d.program.Functions[index]
	fmt.Fprintf(d, "\nfunc %s %s", d.declare(functionIndex, index, function.Name), d.signature(function.Signature))
	if function.Hidden {
		d.WriteString(" hidden")
	}
	if function.File != "" {
		fmt.Fprintf(d, " file %q", function.File)
	}
	if len(function.Locals) > 0 {
		d.WriteString(" locals " + list(function.Locals, d.typeName))
	}
	fmt.Fprintf(d, " { ; function %d\n", index)
	depth, line := 1, int32(0)
	for _, in := range function.Code {
		if in.Op == OpEnd || in.Op == OpElse {
			depth--
		}
		d.WriteString(strings.Repeat("  ", min(max(depth, 1), maxIndent)) + in.Op.String())
		if in.Op.valid() && opTable[in.Op].a != noOperand {
			d.WriteString(" " + d.operand(opTable[in.Op].a, in.A))
		}
		if in.Op.valid() && opTable[in.Op].b != noOperand {
			d.WriteString(" " + d.operand(opTable[in.Op].b, int64(in.B)))
		}
		if in.Line != line {
			line = in.Line
			fmt.Fprintf(d, " @%d", line)
		}
		d.WriteByte('\n')
		if in.Op.Opens() || in.Op == OpElse {
			depth++
		}
	}
	d.WriteString("}\n")
}
