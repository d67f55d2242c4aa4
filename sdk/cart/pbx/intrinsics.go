package pbx

// Builtin is an intrinsic that every VM serves.
type Builtin struct {
	Name string
	// Shape is the signature in short: a letter a slot (i int, f float, b bool, s str, y bytes), then ":", then the
	// results.
	Shape string
}

// Builtins lists the intrinsics. Positions count bytes, and a range outside its str or bytes Traps with
// OUT_OF_BOUNDS. Any other name is one of the console's register tables, with RegisterSignature.
var Builtins = [...]Builtin{
	{"float.sqrt", "f:f"},
	{"float.floor", "f:f"},
	{"float.ceil", "f:f"},
	{"float.trunc", "f:f"},
	{"float.abs", "f:f"},
	{"float.rem", "ff:f"},    // exact, with the dividend's sign
	{"float.to_bits", "f:i"}, // every NaN gives the same bits
	{"float.from_bits", "i:f"},
	{"float.to_str", "f:s"}, // as FormatFloat
	{"int.to_str", "i:s"},
	{"str.hash", "s:i"},          // 1 to 2^31-1, well mixed; computed once for each string
	{"str.compare", "ss:i"},      // -1, 0 or 1, by bytes
	{"str.slice", "sii:s"},       // text, from, until
	{"str.find", "ssi:i"},        // text, needle, from; -1 if absent
	{"str.to_int", "s:bi"},       // whether it is an optional sign and decimal digits that fit, and the value
	{"str.to_float", "s:bf"},     // whether it is a decimal number, and the value
	{"str.to_bytes", "s:y"},      // a copy
	{"bytes.to_str", "yii:s"},    // buffer, from, until; a copy
	{"bytes.copy", "yiyii:"},     // target, at, source, from, count; they may overlap
	{"bytes.copy_str", "yisii:"}, // target, at, source, from, count
	{"bytes.fill", "yiii:"},      // buffer, from, until, value
}

// RegisterSignature is the signature of every register table: an index in, its value out, 0 if out of range.
func RegisterSignature() Signature { return parseShape("i:i") }

// BuiltinSignature returns the signature of the built-in intrinsic with that name.
func BuiltinSignature(name string) (Signature, bool) {
	for _, builtin := range Builtins {
		if builtin.Name == name {
			return parseShape(builtin.Shape), true
		}
	}
	return Signature{}, false
}

var shapeLetters = [...]Type{'i': Int, 'f': Float, 'b': Bool, 's': Str, 'y': Bytes}

func parseShape(shape string) Signature {
	var signature Signature
	side := &signature.Params
	for _, letter := range []byte(shape) {
		if letter == ':' {
			side = &signature.Results
			continue
		}
		*side = append(*side, shapeLetters[letter])
	}
	return signature
}
