// Package library is the source of the standard library.
//
// The module @sdk:gfx is the files in sdk/gfx plus, if a domain has that name, a file written from its contract.
// So a call that is added to a contract needs no edit here. Services of one name in one module are one service.
//
// Library code has no barrels and a few powers that games lack:
//
//   - Types, services and constants are public unless marked [Internal]. Functions and globals stay in their module.
//   - `declare builtin [T] { ... }` gives methods to a built-in type. T, K and V are type parameters, and a method
//     is checked afresh for each type that calls it. [Ordered], [Numeric] and [Equatable] say what it needs of T.
//   - A method with no body may be an [Op(name = "array.push")] or an [Intrinsic(name = "str.find")].
//   - A [Static] method is called on its struct's name. A [Value] struct, of one-slot fields, is copied as a tuple is, and
//     its methods plus, minus, times, over and negated are its operators.
//   - The default of a function that [Starts] a task is called through the caller's line, which a Trap's stack then shows.
//   - It can look into types (check/reflect.go): `switch kind<T>()` checks only the arm that it takes,
//     `for (name, part) in parts(variable)` is checked for each part, assemble<T> makes a value of its parts, and refuse("why")
//     is a compile error. There are also type_name<T>, case_names<T>, case_of and identity<Contract>.
//   - An [Unboxed] struct is only a name for its one int field, and a [Status] enum warns when it is ignored.
//   - It sees private fields, casts between int, enums and Asset, and may call out_of_bounds("why").
//   - It reads the constants of check/asset_tables.go. The body of an `if` on a false constant is not emitted.
package library

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

//go:embed core sdk
var written embed.FS

// Builtins is the module that gives the built-in types their methods. Every program has it, and none imports it.
const Builtins = "@core:builtin"

// Assets is the module that fetches assets on demand. A program that has such assets has it, imported or not.
const Assets = "@sdk:assets"

// Tasks is the module whose waits the compiler rewrites.
const Tasks = "@core:task"

// Tests is the module that a test drives its game with, and that runs the tests.
const Tests = "@core:test"

// File is one source file of a module.
type File struct{ Name, Text string }

// Library is the standard library for one set of domains.
type Library struct{ Contracts []*contract.Contract }

// Files returns the source of a module such as "@sdk:gfx", or nothing if there is no such module.
func (l Library) Files(module string) []File {
	if !strings.Contains(module, ":") {
		return nil
	}
	var files []File
	for _, domain := range l.Contracts {
		if text := declarations(domain, module); text != "" {
			files = append(files, File{Name: module + "/" + domain.Domain + ".json", Text: text})
		}
	}
	folder := strings.Replace(strings.TrimPrefix(module, "@"), ":", "/", 1)
	// A folder that isn't there is a module with nothing written by hand.
	entries, _ := written.ReadDir(folder)
	for _, entry := range entries {
		if text, err := written.ReadFile(folder + "/" + entry.Name()); err == nil {
			files = append(files, File{Name: module + "/" + entry.Name(), Text: string(text)})
		}
	}
	return files
}

// Modules lists, in order, the modules that a game may import.
func (l Library) Modules() []string {
	modules := []string{logModule}
	for _, domain := range l.Contracts {
		modules = append(modules, "@sdk:"+domain.Domain)
	}
	folders, _ := fs.Glob(written, "*/*") // it fails only for a malformed pattern
	for _, folder := range folders {
		if module := "@" + path.Dir(folder) + ":" + path.Base(folder); module != Builtins {
			modules = append(modules, module)
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}
