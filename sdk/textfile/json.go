package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// DecodeJSON decodes a JSON file into target, ignoring keys that target lacks.
// A fault in the file is an *Error in words that name no Go type.
func DecodeJSON[T any](file string, data []byte, target *T) error {
	text, err := Decode(file, data)
	if err != nil {
		return err
	}
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(text, target); {
	case errors.As(err, &syntax):
		return ErrorAt(file, text, int(syntax.Offset)-1, "not valid JSON: "+explain(syntax, text))
	case errors.As(err, &mismatch):
		subject := "the file"
		if mismatch.Field != "" {
			// The path before the key has the names of embedded Go types in it.
			subject = fmt.Sprintf("%q", mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:])
		}
		message := fmt.Sprintf("%s needs %s, but has %s", subject, describe(mismatch.Type), mismatch.Value)
		return ErrorAt(file, text, int(mismatch.Offset)-1, message)
	case err != nil:
		return ErrorAt(file, text, 0, err.Error())
	}
	return nil
}

// explain puts the commonest mistakes in plain words.
func explain(syntax *json.SyntaxError, text []byte) string {
	read := bytes.TrimSpace(text[:syntax.Offset])
	if len(read) == 0 {
		return "the file is empty"
	}
	stray := StrayAt(text, int(syntax.Offset)-1)
	switch last, before := read[len(read)-1], bytes.TrimSpace(read[:len(read)-1]); {
	case !strings.HasPrefix(syntax.Error(), "invalid character"):
	case stray != "":
		return stray
	case (last == '}' || last == ']') && bytes.HasSuffix(before, []byte(",")):
		return fmt.Sprintf("remove the comma before this %c", last)
	case last == '/':
		return "JSON has no comments"
	}
	return syntax.Error()
}

// DecodeStrictJSON is DecodeJSON for files that people type: a key that target
// lacks, or a key given twice, is a mistake and is refused.
func DecodeStrictJSON[T any](file string, data []byte, target *T) error {
	if err := DecodeJSON(file, data, target); err != nil {
		return err
	}
	text, err := Decode(file, data)
	if err != nil {
		return err
	}
	return keyChecker{file, text, json.NewDecoder(bytes.NewReader(text))}.check(reflect.TypeFor[T]())
}

// keyChecker walks valid JSON beside the type that it was decoded into, since
// encoding/json reports neither repeated keys nor the place of unknown ones.
type keyChecker struct {
	file    string
	text    []byte
	decoder *json.Decoder
}

func (c keyChecker) check(shape reflect.Type) error {
	if kind := shape.Kind(); kind != reflect.Struct && kind != reflect.Map {
		return c.decoder.Decode(new(json.RawMessage))
	}
	if opening, err := c.decoder.Token(); err != nil || opening != json.Delim('{') {
		return err
	}
	seen := map[string]bool{}
	for c.decoder.More() {
		start := int(c.decoder.InputOffset())
		start += bytes.IndexByte(c.text[start:], '"')
		token, err := c.decoder.Token()
		if err != nil {
			return err
		}
		key := fmt.Sprint(token)
		member, err := memberType(shape, key)
		if err != nil {
			return ErrorAt(c.file, c.text, start, err.Error())
		}
		if seen[key] {
			return ErrorAt(c.file, c.text, start, fmt.Sprintf("the key %q is given twice", key))
		}
		seen[key] = true
		if err := c.check(member); err != nil {
			return err
		}
	}
	_, err := c.decoder.Token()
	return err
}

func memberType(shape reflect.Type, key string) (reflect.Type, error) {
	if shape.Kind() == reflect.Map {
		return shape.Elem(), nil
	}
	var known []string
	for field := range shape.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == key {
			return field.Type, nil
		}
		known = append(known, name)
	}
	return nil, fmt.Errorf("unknown key %q; the keys here are %s", key, strings.Join(known, ", "))
}

func describe(shape reflect.Type) string {
	switch shape.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "a list in [ ]"
	case reflect.Struct, reflect.Map:
		return "an object in { }"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Uint32, reflect.Uint64:
		return fmt.Sprintf("a whole number from 0 to %d", uint64(1)<<shape.Bits()-1)
	}
	return "a whole number"
}
