package check

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// within applies a type constructor to a type that may be unknown.
func (b *body) within(at ast.Node, inner *types.Type, construct func(*types.Type) *types.Type) *types.Type {
	if inner == nil {
		return nil
	}
	return b.bounded(b.scope, at, construct(inner))
}

func (b *body) arrayLiteral(at ast.Node, elements []operand) *untyped {
	return &untyped{
		what:        "this array",
		hint:        "say what it holds, as in `let scores: [int] = [];`",
		defaultType: b.within(at, commonType(elements), b.table.Array),
		accepts:     isKind(types.KindArray),
		fits:        func(t *types.Type) bool { return b.allFit(elements, t.Element) },
		build:       func(t *types.Type) hir.Expr { return b.array(at, t, b.convertAll(elements, t.Element)) },
	}
}

// array makes a new array of these elements or, in a constant, a read-only one.
func (b *body) array(at ast.Node, t *types.Type, elements []hir.Expr) hir.Expr {
	switch {
	case slices.ContainsFunc(elements, isInvalid):
		return invalid
	case b.inConstant() && hir.AllConstant(elements):
		return newData(t, elements)
	}
	return b.asTable(at, operate(at, t, pbx.OpArrayNew, elements...))
}

func (b *body) repeatLiteral(expr *ast.Repeat) *untyped {
	count := b.valueAs(expr.Count, types.Int)
	reachable := b.reachable
	repeated := b.operand(expr.Element)
	b.reachable = reachable
	literal := b.arrayLiteral(expr, []operand{repeated})
	literal.build = func(t *types.Type) hir.Expr { return b.repeat(expr, t, b.convert(repeated, t.Element), count) }
	return literal
}

// repeat makes an array of count elements. Unless the value is a constant or a variable, it is computed for each
// element, so that an array of `new` structs holds as many different ones.
func (b *body) repeat(expr *ast.Repeat, t *types.Type, each, count hir.Expr) hir.Expr {
	const bytesPerSlot = 16
	known, isKnown := count.(*hir.Const)
	_, isLocal := each.(*hir.Local)
	switch {
	case isInvalid(each) || isInvalid(count):
		return invalid
	case isKnown && b.inConstant() && known.Bits >= 0 && hir.IsConstant(each) &&
		b.canFold(int(min(known.Bits, maxFolded))*bytesPerSlot*t.Element.Slots):
		return newData(t, slices.Repeat([]hir.Expr{each}, int(known.Bits)))
	case hir.IsConstant(each) || isLocal:
		return operate(expr, t, pbx.OpArrayFilled, count, each)
	}
	var stmts []hir.Stmt
	count = storeInTemp(&stmts, count)
	negative := &hir.Trap{Kind: pbx.TrapOutOfBounds, Message: strConst("an array's length can't be negative"), At: expr.Start}
	stmts = append(stmts, ifThen(operate(nil, types.Bool, pbx.OpIntLt, count, intConst(0)), negative)...)
	loop := &hir.Loop{Counter: newLocal(types.Int), Range: []hir.Expr{intConst(0), count, intConst(1)}}
	return sequence(stmts, collectEach(expr, t, loop, each))
}

func (b *body) mapLiteral(expr *ast.Map) *untyped {
	keys, values := make([]operand, len(expr.Keys)), make([]operand, len(expr.Keys))
	for i := range keys {
		keys[i], values[i] = b.operand(expr.Keys[i]), b.operand(expr.Values[i])
	}
	literal := &untyped{
		what:    "this map",
		hint:    "say what it holds, as in `let ages: [str: int] = [:];`",
		accepts: isKind(types.KindMap),
		fits:    func(t *types.Type) bool { return b.allFit(keys, t.Key) && b.allFit(values, t.Element) },
		build: func(t *types.Type) hir.Expr {
			return b.newMap(expr, t, b.convertAll(keys, t.Key), b.convertAll(values, t.Element))
		},
	}
	if key, value := commonType(keys), commonType(values); key != nil && value != nil {
		literal.defaultType = b.mapType(b.scope, expr.Keys[0], key, value)
	}
	return literal
}

// newMap makes the library's record with every field empty, and has the library fill it from an array of pairs.
func (b *body) newMap(expr *ast.Map, t *types.Type, keys, values []hir.Expr) hir.Expr {
	fields := make([]hir.Expr, len(t.Fields))
	for i, field := range t.Fields {
		if fields[i] = intConst(0); field.Type.Kind == types.KindArray {
			fields[i] = operate(expr, field.Type, pbx.OpArrayNew)
		}
	}
	empty := operate(expr, t, pbx.OpRecordNew, fields...)
	if len(keys) == 0 {
		return empty
	}
	pair := b.table.Tuple([]types.Field{{Type: t.Key}, {Type: t.Element}})
	pairs, seen := make([]hir.Expr, len(keys)), map[hir.Const]bool{}
	for i, key := range keys {
		if isInvalid(key) || isInvalid(values[i]) {
			return invalid
		}
		if constant, isConst := key.(*hir.Const); isConst {
			if seen[*constant] {
				b.fail(expr.Keys[i], diag.Duplicate, "this map already has the key `%s`", b.quote(expr.Keys[i]))
			}
			seen[*constant] = true
		}
		pairs[i] = &hir.Tuple{Typed: hir.Of(pair), Parts: []hir.Expr{key, values[i]}}
	}
	return b.callBuiltin(expr, "with", empty, b.array(expr, b.table.Array(pair), pairs))
}

func (b *body) tupleLiteral(expr *ast.Tuple) *untyped {
	parts, fields := make([]operand, len(expr.Parts)), make([]types.Field, len(expr.Parts))
	labels, complete := map[string]bool{}, true
	for i, written := range expr.Parts {
		parts[i] = b.operand(written.Value)
		fields[i] = types.Field{Name: written.Label.Text, Type: parts[i].defaultType()}
		complete = complete && fields[i].Type != nil
		if label := written.Label; label.Text != "" {
			if labels[label.Text] {
				b.fail(label, diag.Duplicate, "this tuple already has a part called `%s`", label.Text)
			}
			labels[label.Text] = true
		}
	}
	literal := &untyped{
		what: "this tuple",
		hint: "give the variable a type, as in `let pair: (a: int, b: [int]) = (1, []);`",
		accepts: func(t *types.Type) bool {
			return t.Kind == types.KindTuple && slices.EqualFunc(fields, t.Fields, func(written, wanted types.Field) bool {
				return written.Name == "" || wanted.Name == "" || written.Name == wanted.Name
			})
		},
		fits: func(t *types.Type) bool {
			return slices.EqualFunc(parts, t.Fields, func(part operand, wanted types.Field) bool { return b.fits(part, wanted.Type) })
		},
		build: func(t *types.Type) hir.Expr {
			values, fit := b.arguments(parts, t.Fields)
			if !fit {
				return invalid
			}
			return &hir.Tuple{Typed: hir.Of(t), Parts: values}
		},
	}
	if complete {
		literal.defaultType = b.bounded(b.scope, expr, b.table.Tuple(fields))
	}
	return literal
}

func noneLiteral() *untyped {
	return &untyped{
		what:    "`none`",
		hint:    "give the variable a type, as in `let target: optional int = none;`",
		accepts: isKind(types.KindOptional),
		fits:    always,
		build:   func(t *types.Type) hir.Expr { return &hir.Wrap{Typed: hir.Of(t)} },
	}
}

func wrap(t *types.Type, tag, value hir.Expr) hir.Expr {
	if value != nil && isInvalid(value) {
		return invalid
	}
	return &hir.Wrap{Typed: hir.Of(t), Tag: tag, Value: value}
}

func (b *body) someLiteral(value operand) *untyped {
	return &untyped{
		what:        "`some(...)`",
		hint:        "give the variable a type, as in `let path: optional [int] = some([]);`",
		defaultType: b.within(value.at, value.defaultType(), b.table.Optional),
		accepts:     isKind(types.KindOptional),
		fits:        func(t *types.Type) bool { return b.fits(value, t.Element) },
		build:       func(t *types.Type) hir.Expr { return wrap(t, nil, b.convert(value, t.Element)) },
	}
}

const resultHint = "return it from a function whose result is a `result<Error> T`"

// okLiteral takes no value, or one.
func (b *body) okLiteral(at ast.Node, values []operand) *untyped {
	return &untyped{
		what: "`ok(...)`", hint: resultHint,
		accepts: isKind(types.KindResult),
		fits: func(t *types.Type) bool {
			return (t.Element == types.Void) == (len(values) == 0) && b.allFit(values, t.Element)
		},
		build: func(t *types.Type) hir.Expr { return wrap(t, intConst(0), b.okValue(at, values, t)) },
	}
}

// okValue converts what is in ok(...) for a result type. It is nil if that type has no value.
func (b *body) okValue(at ast.Node, values []operand, result *types.Type) hir.Expr {
	switch {
	case len(values) == 0 && result.Element == types.Void:
		return nil
	case result.Element == types.Void:
		b.fail(at, diag.Type, "`%s` has no value", result).Hint("write `ok()`")
	case len(values) != 1:
		b.fail(at, diag.Type, "`ok` needs one value, of type `%s`", result.Element)
	default:
		return b.convert(values[0], result.Element)
	}
	return invalid
}

func (b *body) errLiteral(failure operand) *untyped {
	return &untyped{
		what: "`err(...)`", hint: resultHint,
		accepts: isKind(types.KindResult),
		fits:    func(t *types.Type) bool { return b.fits(failure, t.Error) },
		build:   func(t *types.Type) hir.Expr { return b.failed(t, failure) },
	}
}

// failed makes a result that holds an error.
func (b *body) failed(result *types.Type, failure operand) hir.Expr {
	which := b.convert(failure, result.Error)
	if isInvalid(which) {
		return invalid
	}
	return wrap(result, operate(nil, types.Int, pbx.OpIntAdd, which, intConst(1)), nil)
}
