package conformance

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var startRecord = wire.Record{Type: wire.RecordStart}

// gameRecords gives a game's part of a trace, as a script makes it.
func gameRecords(t *testing.T, domain string, write func(*script)) []wire.Record {
	recorded := suiteFor(contract.Builtin(domain), nil).record(t.Context(), testCase{write: write})
	must(t, recorded.err)
	return append([]wire.Record{startRecord}, recorded.records...)
}

func traceBytes(t *testing.T, domain string, records []wire.Record) []byte {
	var file bytes.Buffer
	recorder, err := wire.NewRecorder(&file, wire.RecordingHeader{Kind: wire.KindTrace, Title: "A\x1b[2J", Plugin: "default",
		Contracts: []*contract.Contract{contract.Builtin(domain)}})
	must(t, err)
	for _, record := range records {
		recorder.Write(record)
	}
	must(t, recorder.Close())
	return file.Bytes()
}

func replay(t *testing.T, file []byte, dial Dialer) (*ReplayReport, error) {
	trace, err := OpenTrace(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return trace.Replay(t.Context(), dial)
}

func changeScore(s *script) {
	fsScript{s}.load("score")
	fsScript{s}.save("score", "new")
	s.tick()
}

func TestReplayNamesTheFirstFrameThatDiffers(t *testing.T) {
	file := traceBytes(t, "gfx", gameRecords(t, "gfx", gfxCase("", "", func(p gfxScript) {
		p.ticks(7)
		for range 2 {
			p.FillRect(1, 2, 3, 4, white)
			p.tick()
		}
	}).write))
	report, err := replay(t, file, gfxSuite().reference)
	must(t, err)
	if !report.Passed || report.Frames != 9 || report.Time.Median <= 0 || report.Time.Slowest < report.Time.Mean {
		t.Errorf("the reference: %+v", report)
	}
	report, err = replay(t, file, offByOne.dialer(false))
	must(t, err)
	if report.Passed || report.Failure.Frame != 7 || report.Failure.Got != "0xFFFFFF at (4, 2)" {
		t.Errorf("a wrong plugin: %+v", report.Failure)
	}
}

func TestEachGameOfATraceStartsFromItsOwnFiles(t *testing.T) {
	game := gameRecords(t, "fs", changeScore)
	report, err := replay(t, traceBytes(t, "fs", slices.Concat(game, game)), fsSuite().reference)
	must(t, err)
	if !report.Passed || report.Frames != 2 {
		t.Errorf("%+v: %v", report, report.Failure)
	}
}

func TestTraceAsText(t *testing.T) {
	trace, err := OpenTrace(bytes.NewReader(traceBytes(t, "fs", gameRecords(t, "fs", changeScore))))
	must(t, err)
	var text strings.Builder
	must(t, trace.Print(&text))
	for _, want := range []string{`"A\x1b[2J"`, `file "score", 10 bytes`, `1  open(path: "score", mode: Read)`,
		"1    -> status: Ok, handle: 1", "tick(frame: 0)"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
}

func TestBadTracesAreErrors(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	game := gameRecords(t, "fs", changeScore)
	whole := traceBytes(t, "fs", game)
	with := func(records ...wire.Record) []byte { return traceBytes(t, "fs", records) }
	request := func(r wire.Request) wire.Record { return wire.Record{Type: wire.RecordRequest, Data: r.Encode()} }
	link := wire.FileRecord(0, "link", []byte(".."))
	link.Type = recordLink
	for want, file := range map[string][]byte{
		"not a Prometeu trace":       []byte("hello, world"),
		"damaged":                    whole[:len(whole)-20],
		"holds no calls":             with(startRecord),
		"outside the scratch folder": with(wire.FileRecord(0, "../../escaped", nil)),
		"no records of type 128":     with(link),
		"comes after the start":      with(append(game, wire.FileRecord(0, "late", nil))...),
		"between a request and its":  with(game[:len(game)-1]...),
		"followed by its one reply":  with(game[len(game)-1]),
		"no query number 99":         with(request(wire.Request{Op: wire.OpCall, Call: 99})),
		"0 arguments, where 1":       with(request(wire.Request{Op: wire.OpPutAsset})),
		"doesn't fit its type, int": with(request(wire.Request{Op: wire.OpCall, Call: fs.CallClose,
			Args: []wire.Value{wire.Str("1")}})),
		"malformed":             with(request(wire.Request{Op: wire.OpCall, Call: wire.NoQuery, Data: []byte{1}})),
		"no requests with op 1": with(request(wire.Request{Op: wire.OpHello})),
		"fit its type, fill_window": with(request(wire.Request{Op: wire.OpCall, Call: fs.CallRead,
			Args: []wire.Value{wire.Int(1), wire.Int(0), wire.Int(-1)}})),
		"where the contract has 1": with(request(wire.Request{Op: wire.OpCall, Call: fs.CallClose, Args: []wire.Value{wire.Int(1)}}),
			wire.Record{Type: wire.RecordReply, Data: new(wire.Reply).Append(nil)}),
		"an event stands for the reply": with(game[len(game)-2],
			wire.Record{Type: wire.RecordReply, Data: (&wire.Reply{Event: true}).Append(nil)}),
	} {
		if _, err := replay(t, file, fsSuite().reference); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

// A changed byte may go unnoticed, differ or be refused, but it never crashes the player.
func TestMutatedTraces(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, domain := range []string{"audio", "system", "assets"} {
		game := gameRecords(t, domain, func(s *script) { s.everyCall(0, nil) })
		reference, noticed := suiteFor(contract.Builtin(domain), nil).reference, 0
		const rounds = 60
		for range rounds {
			records := slices.Clone(game)
			record := &records[1+random.IntN(len(records)-1)]
			record.Data = bytes.Clone(record.Data)
			record.Data[random.IntN(min(len(record.Data), 60))] ^= 1 << random.IntN(8)
			file := traceBytes(t, domain, records)
			if report, err := replay(t, file, reference); err != nil || !report.Passed {
				noticed++
			}
			trace, err := OpenTrace(bytes.NewReader(file))
			must(t, err)
			_ = trace.Print(io.Discard)
		}
		if noticed < rounds/3 {
			t.Errorf("%s: only %d of %d changes were noticed", domain, noticed, rounds)
		}
	}
}
