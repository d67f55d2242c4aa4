package wire

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

func TestOversizedMessageIsRefusedByItsLength(t *testing.T) {
	var a Assembler
	if _, _, err := a.Take(le.AppendUint32(nil, MaxMessage+1)); err == nil {
		t.Error("it was accepted")
	}
}

var sampleReply = Reply{Seq: 7, Busy: 12, Results: []Value{Int(-1), Float(1.5), Bool(true), Str("é"), Bytes([]byte{0})},
	Effects: []Effect{{"print", []Value{Str("x")}}}, State: StateChanged, Checkpoint: []byte("state")}

func TestMessagesRoundTripAndCutOnesAreRefused(t *testing.T) {
	encoded := sampleReply.Append(nil)
	var reply Reply
	if err := reply.Decode(encoded); err != nil || !reflect.DeepEqual(reply, sampleReply) {
		t.Errorf("got %+v, %v", reply, err)
	}
	for size := range len(encoded) - len(sampleReply.Checkpoint) {
		if reply.Decode(encoded[:size]) == nil {
			t.Errorf("the first %d bytes were taken for a reply", size)
		}
	}
	want := Request{Op: OpCall, Seq: 1 << 40, Call: NoQuery, Args: sampleReply.Results, Data: []byte("commands")}
	var request Request
	if err := request.Decode(want.Encode()); err != nil || !reflect.DeepEqual(request, want) {
		t.Errorf("got %+v, %v", request, err)
	}
}

func FuzzReplyDecode(f *testing.F) {
	f.Add(sampleReply.Append(nil))
	f.Fuzz(func(t *testing.T, message []byte) {
		var reply Reply
		if reply.Decode(message) == nil && !bytes.Equal(reply.Append(nil), message) {
			t.Errorf("%x was accepted, and encodes differently", message)
		}
	})
}

func TestCheckReply(t *testing.T) {
	c := contract.Builtin("fs")
	read := &Request{Op: OpCall, Seq: 3, Call: c.CallIndex("read"), Args: []Value{Int(1), Int(0), Int(2)}}
	for problem, spoil := range map[string]func(*Reply){
		"":                         func(*Reply) {},
		"reply to request 4":       func(r *Reply) { r.Seq++ },
		"2 results":                func(r *Reply) { r.Results = r.Results[:2] },
		"of type float, not int":   func(r *Reply) { r.Results[0] = Float(0) },
		"outside FsStatus":         func(r *Reply) { r.Results[0].Int = -1 },
		"not a bool":               func(r *Reply) { r.Results[2].Int = 2 },
		"whose window holds 2":     func(r *Reply) { r.Results[1].Bytes = []byte("abc") },
		"without its checkpoint":   func(r *Reply) { r.State = StateUntold },
		`effect "print"`:           func(r *Reply) { r.Effects = sampleReply.Effects },
		`only results are allowed`: func(r *Reply) { r.Refusal = "the game is wrong" },
	} {
		reply := &Reply{Seq: 3, Results: []Value{Int(0), Bytes([]byte("ab")), Bool(false)}, State: StateUnchanged}
		spoil(reply)
		err := CheckReply(c, read, reply)
		if _, bad := errors.AsType[*BadReply](err); bad != (problem != "") || bad && !strings.Contains(err.Error(), problem) {
			t.Errorf("want %q, got %v", problem, err)
		}
	}
}

func TestCommandsUnpackAndRefuseDamage(t *testing.T) {
	c := contract.Builtin("gfx")
	want := Command{c.CallIndex("text"), []Value{Str("nine char"), Int(1), Int(-2), Int(3)}}
	batch := AppendCommand(nil, want.Call, want.Args...)
	if got, err := Commands(c, append(batch, batch...)); err != nil || !reflect.DeepEqual(got, []Command{want, want}) {
		t.Errorf("got %v, %v", got, err)
	}
	for size := 1; size < len(batch); size++ {
		if _, err := Commands(c, batch[:size]); err == nil {
			t.Errorf("the first %d bytes were taken for a batch", size)
		}
	}
}

func TestRecordingRoundTripsAndNoticesACut(t *testing.T) {
	var file bytes.Buffer
	recorder, err := NewRecorder(&file, RecordingHeader{Kind: KindTrace, Contracts: contract.Builtins()[:1], Seed: 5})
	if err != nil {
		t.Fatal(err)
	}
	recorder.Write(FileRecord(0, "a/b", []byte("saved")))
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	read := func(data []byte) (records []Record, err error) {
		recording, err := OpenRecording(bytes.NewReader(data))
		for err == nil {
			var record Record
			if record, err = recording.Next(); err == nil {
				records = append(records, record)
			}
		}
		return records, err
	}
	records, err := read(file.Bytes())
	if err != io.EOF || len(records) != 1 {
		t.Fatalf("got %v, %v", records, err)
	}
	if name, content, err := records[0].File(); name != "a/b" || string(content) != "saved" || err != nil {
		t.Errorf("got %q, %q, %v", name, content, err)
	}
	for _, size := range []int{0, 9, file.Len() / 2, file.Len() - 1} {
		if _, err := read(file.Bytes()[:size]); err == io.EOF {
			t.Errorf("the first %d bytes passed for a whole recording", size)
		}
	}
	file.Bytes()[4]++
	if _, err := read(file.Bytes()); !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("a newer recording gave %v", err)
	}
}

func TestRecordingThatWasNeverClosedReadsUpToItsLastFlush(t *testing.T) {
	var file bytes.Buffer
	recorder, err := NewRecorder(&file, RecordingHeader{Kind: KindReplay, Contracts: contract.Builtins()})
	if err != nil {
		t.Fatal(err)
	}
	for frames := range 3 {
		recording, err := OpenRecording(bytes.NewReader(file.Bytes()))
		read := -1
		for ; err == nil; read++ {
			_, err = recording.Next()
		}
		if err != io.EOF || read != frames || !recording.Unfinished {
			t.Fatalf("after %d flushed frames it gave %d, and %v", frames, read, err)
		}
		recorder.Write(Record{Type: RecordFrame})
		recorder.Flush()
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"café\t日本\n": "café\t日本\n", "\x1b[2J\r": `\x1b[2J\x0d`, "\u009b0m": `\u{9b}0m`, "a\xffb\ufffd": `a\xffb` + "\ufffd",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
