package contract

import (
	"strings"
	"testing"
)

const sample = `{"format": 1, "domain": "notes", "version": 1, "status": "NoteStatus", "bad_window": "BadRange",
 "enums": [{"name": "NoteStatus", "cases": [{"name": "Ok"}, {"name": "BadRange"}]}],
 "calls": [
  {"name": "tick", "version": 1, "console": true, "params": [{"name": "frame", "type": "int"}]},
  {"name": "read", "version": 1, "method": "Notes.read", "params": [{"name": "dst", "type": "fill_window"}],
   "results": [{"name": "status", "type": "NoteStatus"}, {"name": "count", "type": "filled"}]}]}`

func TestAWindowLooksDifferentToAGameAndAPlugin(t *testing.T) {
	read := MustParse(sample).Calls[1]
	game := PlainTypes(read.GameParams()) + "->" + PlainTypes(read.GameResults())
	if game != "bytes,int,int->int,int" || read.Signature() != "int->int,bytes" {
		t.Errorf("the game sees %s, and the plugin %s", game, read.Signature())
	}
}

func TestIncoherentContractsAreRefused(t *testing.T) {
	for _, each := range [][3]string{
		{`"format": 1`, `"format": 2`, `"format" is 2`},
		{`"notes"`, `"../notes"`, "lower-case name"},
		{`"method"`, `"metod"`, `unknown field "metod"`},
		{`"Notes.read"`, `"read"`, "Service.name"},
		{`"name": "tick"`, `"name": "tock"`, `needs the console call "tick"`},
		{`"name": "read"`, `"name": "tick"`, "a name and version of its own"},
		{`"type": "int"`, `"type": "integer"`, `unknown type "integer"`},
		{`"console": true`, `"console": true, "optional": true`, `an "optional" call`},
		{`"filled"`, `"int"`, "one filled result"},
		{`"bad_window": "BadRange"`, `"bad_window": "Nope"`, "bad_window"},
		{`{"name": "Ok"}`, `{"name": "BadRange"}`, "a name of its own"},
	} {
		if _, err := Parse([]byte(strings.Replace(sample, each[0], each[1], 1))); err == nil || !strings.Contains(err.Error(), each[2]) {
			t.Errorf("with %s: got %v, want %q", each[1], err, each[2])
		}
	}
}
