package check

import (
	"regexp"
	"strconv"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

func (b *body) interpolation(expr *ast.Interpolation) hir.Expr {
	text, broken := hir.Expr(strConst("")), false
	for _, written := range expr.Parts {
		if piece := b.insertion(written); isInvalid(piece) {
			broken = true
		} else {
			text = b.concatenate(expr, text, piece)
		}
	}
	if broken {
		return invalid
	}
	return text
}

func (b *body) insertion(written ast.Expr) hir.Expr {
	if formatted, hasFormat := written.(*ast.Formatted); hasFormat {
		return b.formatted(formatted)
	}
	return b.asText(written, b.value(written))
}

func (b *body) asText(at ast.Node, value hir.Expr) hir.Expr {
	if t := value.Type(); t == types.Str || t == types.Invalid || isPrintable(t) {
		return b.cast(at, value, types.Str)
	}
	return b.callBuiltin(at, "to_text", value)
}

var formatParts = regexp.MustCompile(`^(0?)([1-9][0-9]{0,2})?(?:\.(1[0-7]|[0-9])|([xXb]))?$`)

func (b *body) formatted(expr *ast.Formatted) hir.Expr {
	value, parts := b.value(expr.Value), formatParts.FindStringSubmatch(expr.Format.Text)
	if parts == nil || expr.Format.Text == "" {
		b.fail(expr.Format, diag.Literal, "`%s` is not a format", expr.Format.Text).
			Hint("write `.2` for two decimals (17 at most), `4` or `04` for a width, and `x`, `X` or `b` for another base")
		return invalid
	}
	zeros, decimals, base := parts[1] != "", parts[3], parts[4]
	number := func(digits string) hir.Expr {
		n, _ := strconv.Atoi(digits) // the pattern lets only digits through; none is 0
		return intConst(int64(n))
	}
	switch t := value.Type(); {
	case t == types.Invalid:
		return invalid
	case base != "" && t != types.Int:
		b.fail(expr, diag.Type, "the format `%s` is for an `int`, and this is `%s`", expr.Format.Text, t)
		return invalid
	case (zeros || decimals != "") && t != types.Int && t != types.Float:
		b.fail(expr, diag.Type, "the format `%s` is for a number, and this is `%s`", expr.Format.Text, t)
		return invalid
	case base != "":
		value = b.callBuiltin(expr, "in_base", value, strConst(map[string]string{"x": "0123456789abcdef", "X": "0123456789ABCDEF", "b": "01"}[base]))
	case decimals != "":
		value = b.callBuiltin(expr, "with_decimals", value, number(decimals))
	default:
		value = b.asText(expr, value)
	}
	if parts[2] == "" {
		return value
	}
	return b.callBuiltin(expr, "in_width", value, number(parts[2]), boolConst(zeros))
}
