package check

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/load"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// The messages about names that mean nothing. Most of the work is in guessing what was meant.

// suggest hints at a candidate that the name may misspell, and tells whether there is one.
func (c *checker) suggest(entry *diag.Entry, name ast.Name, candidates iter.Seq[string]) bool {
	near := c.report.Nearest(name.Text, candidates)
	if near != "" {
		entry.Hint("did you mean `%s`?", near)
	}
	return near != ""
}

func (c *checker) signatures(functions []*function) string {
	texts := make([]string, len(functions))
	for i, f := range functions {
		if texts[i] = f.signature.String(); f.isGeneric() {
			texts[i] = c.writtenSignature(f)
		}
	}
	return diag.Series(texts)
}

// writtenSignature quotes the types of a generic function, which have no meaning yet.
func (c *checker) writtenSignature(f *function) string {
	params := make([]string, len(f.decl.Params))
	for i, param := range f.decl.Params {
		params[i] = param.Name.Text + ": " + c.quote(param.Type)
	}
	return f.signature.Name + "(" + strings.Join(params, ", ") + ")"
}

// reportHidden reports a name that another file of the module keeps to itself, and tells whether it is one.
func (c *checker) reportHidden(f *file, name ast.Name) bool {
	hidden := f.module.all[name.Text]
	if len(hidden) > 0 {
		c.fail(name, diag.Private, "`%s` is private to %s", name.Text, hidden[0].file.tree.Source.Name).
			Hint("add `mod %s %s;` to %s/%s", hidden[0].Kind, name.Text, f.module.Folder, load.BarrelName)
	}
	return len(hidden) > 0
}

// hintImport hints at the import that a name lacks, and tells whether there is one.
func (c *checker) hintImport(entry *diag.Entry, f *file, name string) bool {
	exporters := c.loader.Exporters()
	meant := name
	if exporters[meant] == "" {
		meant = strings.ToUpper(name[:1]) + name[1:]
	}
	switch {
	case exporters[meant] == "":
		return false
	case len(f.lookup(meant)) > 0:
		entry.Hint("did you mean `%s`?", meant)
	default:
		entry.Hint("add `import { %s } from %s;` at the top of this file", meant, exporters[meant])
	}
	return true
}

func (c *checker) reportNotExported(target *module, name ast.Name) {
	entry := c.fail(name, diag.UnknownName, "%s has no `%s`", target.Path, name.Text)
	if c.report.Crowded() {
		return
	}
	var public []string
	for s := range target.symbols() {
		if s.visibility == exported && s.isNamed() && !slices.Contains(public[max(0, len(public)-1):], s.Name.Text) {
			public = append(public, s.Name.Text)
		}
	}
	if basicType(name.Text) != nil {
		entry.Hint("it is built in, and needs no import")
	} else if home := c.loader.Exporters()[name.Text]; home != "" {
		entry.Hint("it is in %s", home)
	} else if !c.suggest(entry, name, slices.Values(public)) && len(public) > 0 {
		entry.Hint("it has %s", diag.Series(public))
	}
}

func foreignType(name string) string {
	switch strings.ToLower(name) {
	case "string", "char", "text":
		return "text is `str`"
	case "number", "num":
		return "a number is an `int` or a `float`"
	case "double", "real", "f32", "f64", "float32", "float64":
		return "write `float`, which has 64 bits"
	case "integer", "long", "byte", "uint", "usize", "u8", "i32", "u32", "i64", "u64", "int32", "int64":
		return "write `int`, which has 64 bits"
	case "boolean":
		return "write `bool`"
	case "array", "list", "vec":
		return "an array of ints is `[int]`"
	case "table", "dict", "object", "any":
		return "a map is `[str: int]`, an array is `[int]`, and a struct has named fields"
	case "function", "func":
		return "a function's type reads `fn(int) -> int`"
	case "option", "maybe":
		return "write `optional int`"
	case "hashmap":
		return "a map is `[str: int]`"
	case "result":
		return "write `result<Error> int`, where `Error` comes from `declare error`"
	}
	return ""
}

func (c *checker) reportUnknownType(f *file, name ast.Name) {
	if found := f.lookup(name.Text); len(found) > 0 {
		c.fail(name, diag.UnknownType, "`%s` is not a type: it is declared with `%s`", name.Text, found[0].Kind).
			Hint("see %s", c.place(found[0].Name))
		return
	}
	if c.report.Full() || f.suppressesUnknown(name.Text) {
		return
	}
	if hidden := f.module.all[name.Text]; len(hidden) > 0 && hidden[0].isType() && c.reportHidden(f, name) {
		return
	}
	entry := c.fail(name, diag.UnknownType, "there is no type `%s`", name.Text)
	if c.report.Crowded() {
		return
	}
	candidates := []string{"int", "float", "bool", "str", "bytes", "void", "Asset"}
	for candidate := range f.visibleNames() {
		if (scope{file: f}).namedType(candidate) != nil {
			candidates = append(candidates, candidate)
		}
	}
	if hint := foreignType(name.Text); hint != "" {
		entry.Hint("%s", hint)
	} else if !c.hintImport(entry, f, name.Text) {
		c.suggest(entry, name, slices.Values(candidates))
	}
}

func foreignName(name string) string {
	switch name {
	case "nil", "null", "undefined", "None", "NULL":
		return "PBS has no null; a value that may be absent has the type `optional T`, and is `none` or `some(value)`"
	case "yield", "coroutine", "wait", "sleep", "await", "setTimeout":
		return "start a task with `Task.start(fn() { ... })`, and in it call `Task.wait(frames)`, after `import { Task } from @core:task;`"
	case "self":
		return "inside a method, the struct is `this`"
	case "this":
		return "only a method has `this`; methods go in the braces after a struct's fields"
	case "print", "println", "printf", "console", "puts":
		return "write `Log.print(\"text\");`, after `import { Log } from @sdk:log;`"
	case "len", "length":
		return "write `value.len()`"
	case "tostring", "String", "str", "string":
		return "write `value as str`, or insert it with \"\\{value}\""
	case "tonumber", "parseInt", "parseFloat", "Number":
		return "`text.to_int()` and `text.to_float()` give an optional"
	case "int", "float":
		return "convert with `value as " + name + "`"
	case "pairs", "ipairs", "range":
		return "write `for item in items`, `for (index, item) in items.enumerate()`, `for (key, value) in map` " +
			"or `for i from 0 until n`"
	case "table":
		return "arrays have methods, such as `items.push(x)`, `items.remove(i)` and `items.sort()`"
	case "True", "False", "Some", "Ok", "Err":
		return "write `" + strings.ToLower(name) + "`"
	case "sqrt", "sin", "cos", "abs", "min", "max", "floor", "ceil", "round", "pow":
		return "write `Math." + name + "(...)`, after `import { Math } from @core:math;`"
	case "rand", "rnd":
		return "write `Random.int(from, until)`, after `import { Random } from @core:random;`"
	case "some", "ok", "err", "bind", "assert":
		return "write `" + name + "(...)`"
	case assetRoot:
		return "name one, as in `assets.hero` for the file assets/hero.png"
	case "_":
		return "`_` only drops a value, as in `let _ = f();`"
	}
	return ""
}

func (b *body) reportUnknownName(name ast.Name) {
	if b.report.Full() || b.file.suppressesUnknown(name.Text) || b.reportHidden(b.file, name) {
		return
	}
	entry := b.fail(name, diag.UnknownName, "there is no `%s` here", name.Text)
	owner := b.owner
	if this := b.variables["this"]; this != nil {
		owner = b.declared[this.local.T]
	}
	switch {
	case owner != nil && owner.isService() && len(owner.methods[name.Text]) > 0:
		entry.Hint("write `%s.%s`", owner.Name.Text, name.Text)
	case owner != nil && owner.typ != nil && (owner.typ.FieldIndex(name.Text) >= 0 || len(b.methodsOf(owner.typ, name.Text)) > 0):
		entry.Hint("write `this.%s`", name.Text)
	case b.ended[name.Text] != nil:
		entry.Hint("the one at %s ended with its block; declare it before that block", b.place(b.ended[name.Text].name))
	case b.hintEnumCase(entry, name):
	case foreignName(name.Text) != "":
		entry.Hint("%s", foreignName(name.Text))
	case b.suggest(entry, name, maps.Keys(b.variables)):
	case b.hintImport(entry, b.file, name.Text):
	case b.suggest(entry, name, b.file.visibleNames()):
	default:
		entry.Hint("declare a variable with `let %s = ...;`, or with `declare global` to keep it between frames", name.Text)
	}
}

func (b *body) hintEnumCase(entry *diag.Entry, name ast.Name) bool {
	if b.report.Crowded() {
		return false
	}
	enum := ""
	for candidate := range b.file.visibleNames() {
		for _, s := range b.file.lookup(candidate) {
			if _, isCase := s.cases[name.Text]; isCase && (enum == "" || candidate < enum) {
				enum = candidate
			}
		}
	}
	if enum != "" {
		entry.Hint("write `%s.%s`", enum, name.Text)
	}
	return enum != ""
}

func (b *body) reportNotAValue(name ast.Name, s *symbol) {
	entry := b.fail(name, diag.NotAValue, "`%s` is not a value: it is declared with `%s`", name.Text, s.Kind)
	switch {
	case s.Kind == ast.StructDecl:
		entry.Hint("make one with `new %s(...)`", name.Text)
	case len(s.Cases) > 0:
		entry.Hint("name a case, as in `%s.%s`", name.Text, s.Cases[0].Text)
	case s.isService():
		entry.Hint("call one of its methods, as in `%s.name()`", name.Text)
	}
}

func (b *body) reportNotInNamespace(space *symbol, member ast.Name) {
	if space.Damaged || b.report.Full() {
		return
	}
	name := space.Name.Text
	switch _, isCase := space.cases[member.Text]; {
	case isCase:
		b.fail(member, diag.NotCallable, "`%s.%s` is a case, not a function", name, member.Text).Hint("remove the parentheses")
	case space.cases != nil:
		b.hintMembers(b.fail(member, diag.UnknownMember, "`%s` has no case `%s`", name, member.Text), member, space.typ.Cases)
	case space.statics != nil:
		b.hintMembers(b.fail(member, diag.UnknownMember, "`%s` has no function `%s`", name, member.Text), member, b.methodNames(space.statics))
	case space.isService():
		entry := b.fail(member, diag.UnknownMember, "`%s` has no method `%s`", name, member.Text)
		b.hintMembers(entry, member, b.methodNames(space.methods))
		if name == "Math" && member.Text == "random" {
			entry.Hint("%s", foreignName("rand"))
		} else if name == "Math" && member.Text == "PI" {
			entry.Hint("write `PI`, after `import { PI } from @core:math;`")
		}
	default:
		b.fail(member, diag.UnknownMember, "`%s` is a type, and only its values have fields and methods", name).
			Hint("make one with `new %s(...)`; functions that need no value go in a `declare service`", name)
	}
}

func (b *body) methodNames(methods methodSet) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(methods)), func(name string) bool { return len(b.callable(methods[name])) == 0 })
}

// usualMember translates the name that another language gives a member.
func usualMember(name string) string {
	switch name {
	case "length", "size", "count":
		return "len"
	case "append", "add":
		return "push"
	case "includes", "containsKey", "contains":
		return "contains has"
	case "splice", "delete", "shift":
		return "remove"
	case "substring", "substr", "sub":
		return "slice"
	case "every":
		return "all"
	case "some":
		return "any"
	case "entries":
		return "pairs"
	case "indexOf":
		return "find"
	case "log":
		return "print"
	}
	return ""
}

func (b *body) hintMembers(entry *diag.Entry, member ast.Name, members []string) {
	for usual := range strings.FieldsSeq(usualMember(member.Text)) {
		if slices.Contains(members, usual) {
			entry.Hint("PBS calls it `%s()`", usual)
			return
		}
	}
	if !b.suggest(entry, member, slices.Values(members)) && len(members) > 0 {
		entry.Hint("it has %s", diag.Series(members))
	}
}

func (b *body) reportUnknownMember(selector *ast.Selector, t *types.Type, what string) {
	declared, member := b.declared[t], selector.Member
	if b.report.Full() || declared != nil && declared.Damaged {
		return
	}
	var members []string
	for i, field := range t.Fields {
		if field.Name != "" && t.Kind != types.KindUnion && (t.Kind == types.KindTuple || b.mayUse(t, i, ast.Readable)) {
			members = append(members, field.Name)
		}
	}
	if declared != nil {
		members = slices.Concat(members, b.methodNames(declared.methods), b.methodNames(declared.implemented))
	}
	for block := range b.builtinBlocks(t) {
		for _, method := range block.Methods {
			if name := method.Name.Text; !slices.Contains(members, name) && len(b.methodsOf(t, name)) > 0 {
				members = append(members, name)
			}
		}
	}
	entry := b.fail(member, diag.UnknownMember, "`%s` has no %s `%s`", t, what, member.Text)
	b.hintMembers(entry, member, members)
	switch {
	case member.Text == "toString" || member.Text == "to_string" || member.Text == "to_str" && t != types.Bytes:
		entry.Hint("%s", foreignName("tostring"))
	case t.Kind == types.KindMap && t.Key == types.Str && what == "field":
		entry.Hint("read a map with `%s.get(\"%s\")`; for fixed names, declare a struct", b.quote(selector.Base), member.Text)
	case t.Kind == types.KindUnion:
		entry.Hint("reach a payload with `switch %s { %s.Case(name): { ... } }`", b.quote(selector.Base), t)
	case t.Kind == types.KindTuple && len(members) == 0:
		entry.Hint("its parts have no names; unpack it with `let (a, b) = %s;`", b.quote(selector.Base))
	case t.Kind != types.KindTuple:
		b.hintUnwrapping(entry, selector.Base, t)
	}
}
