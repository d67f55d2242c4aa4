package pbx

import (
	"errors"
	"strings"
	"testing"
)

const verifiedDeclarations = `pbx 1
type $Ball record (int $Ball?)
type $Wall record (int $Ball?)
type $ints array (int)
type $Actor interface (int) -> ()
`

const emptyBoot = "func $boot () -> () { FRAME_RET }\n"

// checkVerdict wants a program accepted if the reason is empty.
func checkVerdict(t *testing.T, text, reason string) {
	t.Helper()
	err := Verify(mustAssemble(t, verifiedDeclarations+text))
	if (err == nil) != (reason == "") || err != nil && !strings.Contains(err.Error(), reason) {
		t.Errorf("%.200s\ngot %v, want %q", text, err, reason)
	}
}

func TestVerifyCode(t *testing.T) {
	for code, reason := range map[string]string{
		"int 1":                            "",
		"":                                 "too few values",
		"int 1 int 2":                      "(int) is left on the stack",
		"int 1 int 2 RET":                  "",
		"float 1.0":                        "expected int on the stack, found float",
		"int 1 bool true int.add":          "expected int on the stack, found bool",
		"int 1 block drop int 2 end":       "too few values",
		"block int 1 end":                  "left on the stack",
		"int 1 block int 2 br 0 end":       "",
		"block br 1 end int 1":             "depth 1 is out of range",
		"block int 1":                      "never closed",
		"end int 1":                        "no block for it to close",
		"block else end int 1":             "no block for it to close",
		"bool true if else else end int 1": "no block for it to close",
		"loop br 0 end":                    "",
		"loop end":                         "too few values",
		"block loop br 1 end end":          "too few values",
		"bool true if int 1 RET end":       "too few values",
		"bool true if int 1 RET else int 2 RET end":                "",
		"int 0 int 1 int 1 for 1 int 1 RET end":                    "too few values",
		"int 0 int 1 int 1 for 0 end int 1":                        "local 0 is not an int",
		"int 1 RET float.add":                                      "",
		"int 1 RET local.get 2":                                    "local 2 is out of range",
		"local.get 0 record.get $Ball 0":                           "",
		"local.get 0 record.get $Wall 0":                           "expected Wall on the stack, found Ball",
		"local.get 0 record.get $Ball 2":                           "slot 2 is out of range",
		"local.get 0 array.len $Ball":                              "Ball is not an array type",
		"local.get 0 record.get $Ball 1 record.get $Ball 0":        "found Ball?",
		"local.get 0 record.get $Ball 1 unwrap record.get $Ball 0": "",
		"null $Ball? record.get $Ball? 0":                          "Ball? is not a record type",
		"null $Ball":                                               "Ball is not nullable",
		"null int?":                                                "does not exist",
		"int 1 unwrap":                                             "expected a reference",
		"local.get 0 null $Wall? same":                             "expected Wall?",
		`str "a" dup same`:                                         "strings have no identity",
		`str "a" int 0 int 0 bytes.set`:                            "expected bytes on the stack, found str",
		`str "a" str.concat 1`:                                     "2 to 16 strings",
		"int 1 array.new $ints 2":                                  "too few values",
		"array.new $ints -1":                                       "count -1 is out of range",
		"array.new $ints 0 int 0 array.get_slot $ints 1":           "slot 1 is out of range",
		"call_method $Actor 1":                                     "method 1 is out of range",
		"str #0":                                                   "operand 0 is out of range",
		"bool #2":                                                  "operand 2 is out of range",
		"call #2":                                                  "operand 2 is out of range",
		strings.Repeat("block ", MaxNesting+1):                     "limit of 2048",
		strings.Repeat("int 0 ", MaxStack+1):                       "limit of 65536",
	} {
		checkVerdict(t, emptyBoot+"func $f ($Ball) -> (int) locals (int) {"+code+"}", reason)
	}
}

func TestVerifyEntrypoint(t *testing.T) {
	for text, reason := range map[string]string{
		"":                                      "no function 0",
		"func $boot () -> () { }":               "must end the frame with FRAME_RET",
		"func $boot () -> () { RET }":           "must end the frame with FRAME_RET",
		"func $boot () -> () { loop br 0 end }": "must end the frame with FRAME_RET",
		"func $boot () -> () { bool true if FRAME_RET end }":                   "must end the frame with FRAME_RET",
		"func $boot (int) -> () { FRAME_RET }":                                 "must take and return nothing",
		"func $boot () -> () { call $boot FRAME_RET }":                         "function 0 can't be called",
		emptyBoot + "func $f () -> () { FRAME_RET }":                           "only function 0 may end the frame",
		emptyBoot + "func $f () -> () { RET FRAME_RET }":                       "only function 0 may end the frame",
		emptyBoot + "func $f () -> () { call $boot }":                          "function 0 can't be called",
		emptyBoot + "type $Hook interface () -> () impl $i $Hook void ($boot)": "function 0 can't be called",
	} {
		checkVerdict(t, text, reason)
	}
}

func TestVerifyTables(t *testing.T) {
	const act = " func $act ($Ball int) -> () { }"
	for text, reason := range map[string]string{
		"impl $i $Actor $Ball ($act)" + act:                           "",
		"impl $i $Actor $Wall ($act)" + act:                           "is not (Wall, int) -> ()",
		"impl $i $Actor void ($act)" + act:                            "is not (int) -> ()",
		"impl $i $Actor $Ball? ($act)" + act:                          "is not a record",
		"impl $i $Actor $Ball ()":                                     "0 functions for 1 methods",
		"impl $i $Ball void ()":                                       "not an interface",
		"type $none array ()":                                         "at least one slot",
		"global $g void":                                              "does not exist",
		"global $g #99":                                               "does not exist",
		`host $h "a" "b" 1 (#99) -> ()`:                               "does not exist",
		`export "gone" #7`:                                            "does not exist",
		"data $d $Ball { }":                                           "not an array type",
		"type $t array (int int) data $d $t { 1 }":                    "whole number of elements",
		"type $t array (bool) data $d $t { #2 }":                      "not a constant of type bool",
		"type $t array (str) data $d $t { #0 }":                       "not a constant of type str",
		"type $t array (str) data $d $t { #-1 }":                      "not a constant of type str",
		"type $t array ($t) data $d $t { $d }":                        "not a constant of type t",
		"type $t array ($Ball) data $e $ints { } data $d $t { $e }":   "not a constant of type Ball",
		"type $t record (" + strings.Repeat("int ", MaxSlots+1) + ")": "limit of 1024",
	} {
		checkVerdict(t, emptyBoot+text, reason)
	}
}

func TestVerifyNamesThePlace(t *testing.T) {
	err := Verify(mustAssemble(t, "pbx 1 "+emptyBoot+`func $f () -> () file "src/a.pbs" { int 1 @4 float.neg @9 }`))
	place, _ := errors.AsType[*CodeError](err)
	if want := (CodeError{"f", "src/a.pbs", 9, 1, "float.neg: expected float on the stack, found int"}); place == nil || *place != want {
		t.Errorf("got %+v, want %+v", place, want)
	}
}
