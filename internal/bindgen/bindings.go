// Package bindgen writes a contract as Go, the typed bindings and an implementation to start from, and as a reference page.
//
// For the built-in contracts it writes sdk/DOMAIN/calls.gen.go, the specification for plugin authors, and the guide
// for game authors, whose words and examples are in guide/. The results are committed, and a test fails when they are
// stale.
package bindgen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"strings"
	"text/template"

	_ "embed"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

//go:embed bindings.tmpl
var bindingsTemplate string

//go:embed skeleton.tmpl
var skeletonTemplate string

// Bindings gives the file that holds a domain's Calls, Bind, Batch and Effects.
func Bindings(c *contract.Contract, pkg string, builtin bool) ([]byte, error) {
	load := fmt.Sprintf("contract.Builtin(%q)", c.Domain)
	if !builtin {
		text, err := json.Marshal(c)
		if err != nil {
			return nil, err
		}
		load = fmt.Sprintf("contract.MustParse(%s)", quoteInLines(string(text)))
	}
	return execute(bindingsTemplate, c, pkg, load)
}

// Skeleton gives a file of package main with a type that implements Calls, and does nothing yet.
func Skeleton(c *contract.Contract) ([]byte, error) { return execute(skeletonTemplate, c, "main", "") }

func execute(text string, c *contract.Contract, pkg, load string) ([]byte, error) {
	for _, call := range c.Calls {
		if method := methodName(c, call); method == "Checkpoint" || method == "Restore" {
			return nil, fmt.Errorf("the call %s needs another name: in Go, %s is a method of plugin.State", call.Name, method)
		}
	}
	t, err := template.New("code").Funcs(template.FuncMap{
		"exported": exported, "comment": comment, "declare": declare, "values": values,
		"names": names, "fromValues": fromValues, "unpack": unpack, "returns": returns, "zeros": zeros,
		"method":   func(call contract.Call) string { return methodName(c, call) },
		"command":  func(call contract.Call) bool { return call.IsCommand() },
		"caseName": func(enum contract.Enum, each contract.Case) string { return caseName(c, enum, each) },
	}).Parse(text)
	if err != nil {
		return nil, err
	}
	var code bytes.Buffer
	if err := t.Execute(&code, struct {
		*contract.Contract
		Package, Load string
	}{c, pkg, load}); err != nil {
		return nil, err
	}
	formatted, err := format.Source(code.Bytes())
	if err != nil {
		return nil, err
	}
	return format.Source(wrapLists(formatted))
}

// exported turns fill_rect into FillRect.
func exported(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		out.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return out.String()
}

// taken holds the names that the generated functions use themselves.
var taken = []string{"calls", "call", "args", "wire", "batch", "effects", "string", "int64"}

func local(name string) string {
	name = exported(name)
	name = strings.ToLower(name[:1]) + name[1:]
	if token.IsKeyword(name) || slices.Contains(taken, name) {
		return name + "Value"
	}
	return name
}

func methodName(c *contract.Contract, call contract.Call) string {
	if call.Version > 1 && c.Lookup(call.Name, 1) >= 0 {
		return fmt.Sprintf("%sV%d", exported(call.Name), call.Version)
	}
	return exported(call.Name)
}

func caseName(c *contract.Contract, enum contract.Enum, each contract.Case) string {
	if enum.Name == c.Status {
		return "Status" + exported(each.Name)
	}
	return enum.Name + exported(each.Name)
}

// comment gives a doc as comment lines.
func comment(doc string) string {
	const width = 100
	var out strings.Builder
	for paragraph := range strings.Lines(doc) {
		line := "//"
		for word := range strings.FieldsSeq(paragraph) {
			if len(line)+len(word) > width {
				out.WriteString(line + "\n")
				line = "//"
			}
			line += " " + word
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func goType(t contract.Type) string {
	if t.IsEnum() {
		return string(t)
	}
	return map[contract.Type]string{contract.Int: "int64", contract.Float: "float64",
		contract.Bool: "bool", contract.Str: "string", contract.Bytes: "[]byte"}[t.Plain()]
}

// join lists fields, each in its own words, with commas between.
func join(fields []contract.Field, each func(int, contract.Field) string) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = each(i, field)
	}
	return strings.Join(texts, ", ")
}

func declare(fields []contract.Field) string {
	return join(fields, func(_ int, f contract.Field) string { return local(f.Name) + " " + goType(f.Type) })
}

func names(fields []contract.Field) string {
	return join(fields, func(_ int, f contract.Field) string { return local(f.Name) })
}

// returns names the results, unless a parameter has one of their names.
func returns(call contract.Call) string {
	for _, result := range call.Results {
		if slices.ContainsFunc(call.Params, func(p contract.Field) bool { return p.Name == result.Name }) {
			return "(" + join(call.Results, func(_ int, f contract.Field) string { return goType(f.Type) }) + ")"
		}
	}
	return "(" + declare(call.Results) + ")"
}

// values wraps variables as wire values.
func values(fields []contract.Field) string {
	return join(fields, func(_ int, f contract.Field) string {
		if f.Type.IsEnum() {
			return fmt.Sprintf("wire.Int(int64(%s))", local(f.Name))
		}
		return fmt.Sprintf("wire.%s(%s)", exported(string(f.Type.Plain())), local(f.Name))
	})
}

func asEnum(t contract.Type, expression string) string {
	if t.IsEnum() {
		return fmt.Sprintf("%s(%s)", t, expression)
	}
	return expression
}

// fromValues reads a query's arguments.
func fromValues(fields []contract.Field) string {
	return join(fields, func(i int, f contract.Field) string {
		read := exported(string(f.Type.Plain()))
		if plain := f.Type.Plain(); plain != contract.Int && plain != contract.Bytes {
			read += "()"
		}
		return asEnum(f.Type, fmt.Sprintf("args[%d].%s", i, read))
	})
}

// unpack gives the statements that read a packed command and call its method.
func unpack(method string, fields []contract.Field) string {
	var code strings.Builder
	word := 0
	arguments := join(fields, func(i int, f contract.Field) string {
		name, plain := local(f.Name), f.Type.Plain()
		if plain != contract.Str && plain != contract.Bytes {
			fmt.Fprintf(&code, "%s := args.%s(%d)\n", name, exported(string(plain)), word)
			word++
			return asEnum(f.Type, name)
		}
		rest := "args"
		if i == len(fields)-1 {
			rest = "_"
		}
		fmt.Fprintf(&code, "%s, %s := args.Blob(%d)\n", name, rest, word)
		word = 0
		if plain == contract.Str {
			return "string(" + name + ")"
		}
		return name
	})
	return fmt.Sprintf("%scalls.%s(%s)", code.String(), method, arguments)
}

func zeros(fields []contract.Field) string {
	return join(fields, func(_ int, f contract.Field) string {
		return map[contract.Type]string{contract.Int: "0", contract.Float: "0",
			contract.Bool: "false", contract.Str: `""`, contract.Bytes: "nil"}[f.Type.Plain()]
	})
}
