package emit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// A describer writes the schema of a program that has been emitted.
type describer struct {
	*emitter
	pbx.Schema
	enumsByName map[string]int
}

func (e *emitter) describe() {
	d := &describer{emitter: e, Schema: pbx.Schema{Globals: make([]pbx.Label, len(e.out.Globals)), Enums: map[string][]string{}}}
	for global, first := range e.globals {
		copy(d.Globals[first:], d.labels(qualified(global), global.T))
	}
	for _, t := range e.declared {
		d.Types = append(d.Types, d.typeSchema(t))
	}
	d.nameImpls()
	slices.Sort(d.Keys)
	d.Keys = slices.Compact(d.Keys)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(&d.Schema) // it is only text and numbers
	e.out.Schema = strings.TrimSpace(text.String())
}

// qualified tells apart the globals of different modules. Those of the root have their plain names.
func qualified(global *hir.Global) string {
	if module := strings.TrimPrefix(global.Module, "@app:"); module != "" && module != "@app" {
		return module + "." + global.Name
	}
	return global.Name
}

func (d *describer) labels(name string, t *types.Type) (labels []pbx.Label) {
	for _, of := range d.meanings(t) {
		labels = append(labels, pbx.Label{Name: name, Type: t.Unlabeled().String(), Of: of})
	}
	return labels
}

// meanings gives the Of of each of a value's slots.
func (d *describer) meanings(t *types.Type) []string {
	meanings := make([]string, 0, len(d.slots(t)))
	switch t.Kind {
	case types.KindAsset:
		return []string{pbx.AssetLabel}
	case types.KindEnum:
		return []string{d.enum(t)}
	case types.KindTuple:
		for _, part := range t.Fields {
			meanings = append(meanings, d.meanings(part.Type)...)
		}
		return meanings
	case types.KindOptional, types.KindResult, types.KindLoose:
		value := d.meanings(t.Element)
		return append(meanings[:cap(meanings)-len(value)], value...)
	}
	return meanings[:cap(meanings)]
}

// enum tells two enums of one name apart by their first cases.
func (d *describer) enum(t *types.Type) string {
	name := t.Name
	if len(t.Cases) > 0 && d.isShared(t) {
		name += "." + t.Cases[0]
	}
	d.Enums[name] = t.Cases
	return name
}

func (d *describer) isShared(t *types.Type) bool {
	if d.enumsByName == nil {
		d.enumsByName = map[string]int{}
		for other := range d.layouts {
			if other.Kind == types.KindEnum || other.Kind == types.KindUnion {
				d.enumsByName[other.Name]++
			}
		}
	}
	return d.enumsByName[t.Name] > 1
}

func (d *describer) typeSchema(t *types.Type) (schema pbx.TypeSchema) {
	switch t.Kind {
	case types.KindArray:
		schema.Slots = d.labels("", t.Element)
	case types.KindStruct, types.KindMap, types.KindUnion:
		for _, field := range t.Fields {
			schema.Slots = append(schema.Slots, d.labels(field.Name, field.Type)...)
		}
	}
	switch plain, _, _ := strings.Cut(t.Name, "<"); t.Kind {
	case types.KindUnion:
		schema.Slots[0].Of = d.enum(t)
	case types.KindMap:
		d.Keys = append(d.Keys, slices.DeleteFunc(d.meanings(t.Key), func(of string) bool { return of == "" })...)
	case types.KindStruct:
		// Only a record that the compiler made has a dot in its name.
		schema.Strict, schema.Defaults = strings.Contains(plain, "."), t.Defaults
	}
	return schema
}

// nameImpls names a closure with the number of its function's closures too, since one more would shift the others' names.
func (d *describer) nameImpls() {
	siblings := map[string]int{}
	family := func(f *pbx.Function) string {
		owner, _, _ := strings.Cut(f.Name, ".fn")
		return f.File + ":" + owner
	}
	isClosure := func(f *pbx.Function) bool { return strings.Contains(f.Name+"#", ".fn#") }
	counted := map[string]bool{}
	for index := range d.out.Functions {
		if f := &d.out.Functions[index]; isClosure(f) && !strings.Contains(f.Name, "<begin>") && !counted[f.File+f.Name] {
			siblings[family(f)], counted[f.File+f.Name] = siblings[family(f)]+1, true
		}
	}
	for _, impl := range d.out.Impls {
		name := d.out.TypeName(impl.Interface)
		if len(impl.Functions) > 0 {
			f := &d.out.Functions[impl.Functions[0]]
			if name = fmt.Sprintf("%s as %s, in %s", f.Name, name, f.File); isClosure(f) {
				name += fmt.Sprint(", of ", siblings[family(f)])
			}
			if impl.Context != pbx.Void && strings.HasSuffix(d.out.TypeName(impl.Context), ".<frame>") {
				d.Types[impl.Context.Index()].Code = d.out.Fingerprint(f)
			}
		}
		d.Impls = append(d.Impls, name+" with "+d.out.TypeName(impl.Context))
	}
}

// Guard has each step of a program's boot left out if a flag is set, as pbx.GuardPrefix says.
func Guard(program *hir.Program) {
	unless := func(name string, body []hir.Stmt) hir.Stmt {
		return &hir.If{Clauses: []hir.Clause{{Condition: &hir.Global{Typed: hir.Of(types.Bool), Name: name}}}, Else: body}
	}
	started := &hir.Global{Typed: hir.Of(types.Bool), Name: pbx.InitGuard}
	for index, step := range program.Boot {
		if step.Name == "globals" && !step.Exported {
			for at, statement := range step.Body {
				if assign, is := statement.(*hir.Assign); is {
					step.Body[at] = unless(pbx.GuardPrefix+qualified(assign.Place.(*hir.Global)), []hir.Stmt{assign})
				}
			}
			continue
		}
		call := &hir.Evaluate{Value: &hir.Call{Typed: hir.Of(types.Void), Function: step}}
		program.Boot[index] = &hir.Function{Name: "<init>", At: step.At, File: step.File, Hidden: true, Result: types.Void,
			Body: []hir.Stmt{&hir.If{Clauses: []hir.Clause{{Condition: started}}, Else: []hir.Stmt{call}}}}
	}
	// This keeps the flag in a program that has no [Init].
	program.Boot = append(program.Boot, &hir.Function{Name: "<init>", At: program.Frame.At, File: program.Frame.File, Hidden: true,
		Result: types.Void, Body: []hir.Stmt{&hir.Evaluate{Value: started}}})
}
