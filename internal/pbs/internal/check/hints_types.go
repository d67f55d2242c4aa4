package check

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// The messages about values of the wrong type. Each hint shows the fix in the program's own words.

// hintUnwrapping hints at how to reach the value in an optional, a result or a status tuple, if t is one.
func (c *checker) hintUnwrapping(entry *diag.Entry, at ast.Node, t *types.Type) {
	text := c.quote(at)
	switch {
	case t.Kind == types.KindOptional:
		entry.Hint("it may be `none`: write `%s else fallback`, or `if let value = %[1]s { ... }`", text)
	case t.Kind == types.KindResult:
		entry.Hint("it may be an error: pass that up with `%s!`, or recover with `handle %[1]s { ... }`", text)
	case t.Kind == types.KindTuple && t.Fields[len(t.Fields)-1].Name != "":
		entry.Hint("read a part by its name, as in `%s.%s`", text, t.Fields[len(t.Fields)-1].Name)
	}
}

func isPrintable(t *types.Type) bool {
	return t == types.Int || t == types.Float || t == types.Bool || t.Kind == types.KindEnum
}

func (c *checker) hintConversion(entry *diag.Entry, o operand, to *types.Type) {
	from, text := o.defaultType(), c.quote(o.at)
	switch {
	case to.Kind == types.KindOptional && c.fits(o, to.Element):
		entry.Hint("write `some(%s)`", c.quoteBare(o.at))
	case to.Kind == types.KindResult && from == to.Error:
		entry.Hint("write `err(%s)`", c.quoteBare(o.at))
	case to.Kind == types.KindResult && c.fits(o, to.Element):
		entry.Hint("write `ok(%s)`", c.quoteBare(o.at))
	case to.Kind == types.KindMap && text == "[]":
		entry.Hint("an empty map is `[:]`")
	case from == nil && text == "none":
		entry.Hint("only an `optional %s` can be `none`", to)
	case from == nil, o.untyped != nil && from.Kind == types.KindCallback:
		if strings.HasPrefix(o.untyped.what, "the function") || o.untyped.hint == resultHint || o.untyped.isCall {
			entry.Hint("%s", o.untyped.hint)
		}
	case from == types.Float && to == types.Int:
		entry.Hint("write `%s as int`, which drops the fraction", text)
	case from == types.Int && to == types.Float, from.Kind == types.KindEnum && to == types.Int, isPrintable(from) && to == types.Str:
		entry.Hint("write `%s as %s`", text, to)
	case to == types.Bool:
		c.hintCondition(entry, o.at, from)
	case from == types.Str && (to == types.Int || to == types.Float):
		entry.Hint("to read a number from text, write `%s.to_%s()`, which gives an optional", text, to)
	case from == types.Str && to == types.Asset:
		entry.Hint("an asset is named with no quotes: the file assets/hero.png is `assets.hero`")
	case from.Kind == types.KindStruct && to.Kind == types.KindContract:
		entry.Hint("`%s` does not implement `%s`; add `implements %[2]s for %[1]s { ... }`", from, to)
	case from.Kind == types.KindStruct && to.Kind == types.KindStruct:
		entry.Hint("to hold either, declare a contract that both implement, and give the variable that type")
	default:
		c.hintUnwrapping(entry, o.at, from)
	}
}

// hintCondition is for those who expect any value to be true or false.
func (c *checker) hintCondition(entry *diag.Entry, at ast.Node, t *types.Type) {
	text := c.quote(at)
	switch t.Kind {
	case types.KindInt:
		entry.Hint("only a `bool` is true or false: write `%s != 0`", text)
	case types.KindFloat:
		entry.Hint("only a `bool` is true or false: write `%s != 0.0`", text)
	case types.KindStr, types.KindArray, types.KindMap:
		entry.Hint("only a `bool` is true or false: write `%s.len() > 0`", text)
	case types.KindOptional:
		entry.Hint("write `if let value = %s { ... }` to use it, `%[1]s != none` to test it, or `%[1]s else fallback`", text)
	case types.KindStruct:
		if t.Unboxed && t.Name == "Button" {
			entry.Hint("write `%s.down()` while it is held, or `%[1]s.pressed()` once", text)
		}
	case types.KindEnum:
		if len(t.Cases) > 0 {
			entry.Hint("compare it, as in `%s == %s.%s`", text, t, t.Cases[0])
		}
	default:
		c.hintUnwrapping(entry, at, t)
	}
}

func (c *checker) reportOperator(at source.Span, operator lex.Kind, left, right operand) {
	entry := c.fail(at, diag.Operator, "`%s` does not apply to %s and %s", operator, left, right)
	for _, pair := range [][2]operand{{left, right}, {right, left}} {
		this, other := pair[0], pair[1].defaultType()
		switch t := this.defaultType(); {
		case (t == nil || t.Kind == types.KindCallback && this.untyped != nil) && other != nil:
			c.hintConversion(entry, this, other)
		case t == nil || other == nil:
		case t == types.Int && other == types.Float,
			isPrintable(t) && other == types.Str && operator == lex.Plus,
			t.Kind == types.KindEnum && other == types.Int:
			c.hintConversion(entry, this, other)
		case t == types.Bool && other == t && (operator == lex.Ampersand || operator == lex.Pipe):
			entry.Hint("write `%s%[1]s`", operator)
		case t == types.Bool && other == types.Int && !operator.IsComparison():
			entry.Hint("a comparison binds less tightly than `%s`; to count it, write `if condition { 1 } else { 0 }`", operator)
		case t == types.Float && other == t && operator == lex.Caret:
			entry.Hint("`^` is exclusive or; for a power, write `Math.pow(base, exponent)`")
		case t.Kind == types.KindEnum && other == t:
			entry.Hint("write `%s as int` for its position", c.quote(this.at))
		case t.Kind == types.KindArray && other == t && operator == lex.Plus:
			entry.Hint("add to an array with `push(element)` or `extend(other)`")
		case types.Same(t, other) && operator.IsComparison():
			entry.Hint("compare their parts one by one")
		default:
			c.hintUnwrapping(entry, this.at, t)
		}
		if entry.Advice != "" {
			return
		}
	}
}

func (c *checker) reportCast(at ast.Node, from, to *types.Type) {
	entry := c.fail(at, diag.Cast, "`%s` can't be converted to `%s`", from, to)
	if cast, isCast := at.(*ast.Cast); isCast {
		at = cast.Value
	}
	switch text := c.quote(at); {
	case from == types.Bool:
		entry.Hint("write `if %s { 1 } else { 0 }`", text)
	case from == types.Int && to.Kind == types.KindEnum:
		entry.Hint("write `%s.all()[%s]`", to, text)
	case from == types.Bytes && to == types.Str:
		entry.Hint("write `%s.to_str(0, %[1]s.len())`", text)
	case from == types.Str && to == types.Bytes:
		entry.Hint("write `%s.to_bytes()`", text)
	case to == types.Str:
		entry.Hint("write \"\\{%s}\", which shows any value", text)
		c.hintUnwrapping(entry, at, from)
	default:
		c.hintConversion(entry, operand{at: at, value: newLocal(from)}, to)
	}
}

func (c *checker) reportNotIterable(loop *ast.ForEach, t *types.Type) {
	entry := c.fail(loop.Array, diag.Type, "`for ... in` takes an array, not `%s`", t)
	switch name, text := loop.Names[0].Text, c.quote(loop.Array); t.Kind {
	case types.KindMap:
		entry.Hint("write `for (key, value) in %[2]s`, `for %[1]s in %[2]s.keys()`, or `.values()`", name, text)
	case types.KindInt:
		entry.Hint("to count, write `for %s from 0 until %s`", name, text)
	case types.KindStr:
		entry.Hint("write `for %s in %s.chars()`", name, text)
	case types.KindBytes:
		entry.Hint("write `for i from 0 until %s.len()`", text)
	default:
		c.hintUnwrapping(entry, loop.Array, t)
	}
}

func (c *checker) reportUnusedValue(expr ast.Expr, o operand) {
	entry := c.fail(expr, diag.UnusedValue, "this value is computed and then not used")
	binary, isBinary := expr.(*ast.Binary)
	switch {
	case isBinary && binary.Operator == lex.Equal:
		entry.Hint("to assign, write `=`; `==` compares")
	case isBinary && lex.Star <= binary.Operator && binary.Operator <= lex.Pipe:
		entry.Hint("to change `%s`, write `%s=`", c.quote(binary.Left), binary.Operator)
	case o.untyped != nil && strings.HasPrefix(o.untyped.what, "the function"):
		entry.Hint("to call it, write `%s();`", c.quote(expr))
	case armCall(expr) != "":
		entry.Hint("write `return %s;`, or drop the `;` at the end of a `handle` arm", c.quote(expr))
	default:
		entry.Hint("keep it with `let`, or drop it on purpose with `let _ = %s;`", c.quote(expr))
	}
}
