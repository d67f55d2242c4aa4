package wire

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// A Kind is one of the five plain types.
type Kind uint8

// The kinds, by the tags that they have on the wire.
const (
	KindInt Kind = 1 + iota
	KindFloat
	KindBool
	KindStr
	KindBytes
)

var kindTypes = [...]contract.Type{KindInt: contract.Int, KindFloat: contract.Float,
	KindBool: contract.Bool, KindStr: contract.Str, KindBytes: contract.Bytes}

func (k Kind) String() string { return string(kindTypes[k]) }

// KindOf gives the kind in which a contract's type travels.
func KindOf(t contract.Type) Kind {
	switch t.Plain() {
	case contract.Float:
		return KindFloat
	case contract.Bool:
		return KindBool
	case contract.Str:
		return KindStr
	case contract.Bytes:
		return KindBytes
	}
	return KindInt
}

// A Value is an argument or a result. It carries its kind, so that the core
// can check a reply without trusting the plugin's idea of the contract.
type Value struct {
	Kind  Kind
	Int   int64  // an int, a bool as 0 or 1, or a float's bits
	Bytes []byte // a str or bytes
}

// Int makes an int value.
func Int(n int64) Value { return Value{Kind: KindInt, Int: n} }

// Float makes a float value.
func Float(f float64) Value { return Value{Kind: KindFloat, Int: int64(math.Float64bits(f))} }

// Bool makes a bool value.
func Bool(b bool) Value {
	if b {
		return Value{Kind: KindBool, Int: 1}
	}
	return Value{Kind: KindBool}
}

// Str makes a str value.
func Str(s string) Value { return Value{Kind: KindStr, Bytes: []byte(s)} }

// Bytes makes a bytes value, without copying.
func Bytes(b []byte) Value { return Value{Kind: KindBytes, Bytes: b} }

// Float reads a float value.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Int)) }

// Bool reads a bool value.
func (v Value) Bool() bool { return v.Int != 0 }

// Str reads a str value.
func (v Value) Str() string { return string(v.Bytes) }

// String gives a short text that is safe to print.
func (v Value) String() string {
	const shownBytes, shownText = 16, 120
	switch {
	case v.Kind == KindFloat:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case v.Kind == KindBool:
		return strconv.FormatBool(v.Bool())
	case v.Kind == KindStr && len(v.Bytes) > shownText:
		return fmt.Sprintf("%q... (%d bytes)", v.Bytes[:shownText], len(v.Bytes))
	case v.Kind == KindStr:
		return strconv.Quote(v.Str())
	case v.Kind == KindBytes && len(v.Bytes) > shownBytes:
		return fmt.Sprintf("<%x... %d bytes>", v.Bytes[:shownBytes], len(v.Bytes))
	case v.Kind == KindBytes:
		return fmt.Sprintf("<%x>", v.Bytes)
	}
	return strconv.FormatInt(v.Int, 10)
}

// FormatValues joins the values' texts with commas.
func FormatValues(values []Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return strings.Join(texts, ", ")
}
