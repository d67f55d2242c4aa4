package vm

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func eachFrame(locals, code string) string {
	return fmt.Sprintf(` func $boot () -> () file "main.pbs" locals (%s) { %s FRAME_RET }`, locals, code)
}

func mustRun(t testing.TB, machine *Machine, frames int) {
	t.Helper()
	for range frames {
		if err := machine.Frame(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCommandsArePackedAsTheWireSays(t *testing.T) {
	host := &probe{}
	machine := load(t, `host $mixed "probe" "mixed" 1 (float bool) -> () global $zero float`+eachFrame("", `
		int -5 call_host $number  str "nine char" call_host $text
		global.get $zero dup float.div bool true call_host $mixed`), host.config())
	mustRun(t, machine, 1)
	want := wire.AppendCommand(nil, 0, wire.Int(-5))
	want = wire.AppendCommand(want, 1, wire.Str("nine char"))
	want = wire.AppendCommand(want, 3, wire.Value{Kind: wire.KindFloat, Int: pbx.CanonicalNaN}, wire.Bool(true))
	if len(host.batches) != 1 || !bytes.Equal(wire.WithoutOrigins(&wire.Request{Op: wire.OpCall, Data: host.batches[0]}).Data, want) {
		t.Fatalf("got  %x\nwant %x", host.batches, want)
	}
	for batch := host.batches[0]; len(batch) > 0; _, _, batch = wire.NextCommand(batch) {
		if _, isKnown := machine.SourceOf(wire.OriginOf(batch)); !isKnown {
			t.Errorf("the command at %x has no origin", batch)
		}
	}
	if got := machine.Uses(0); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("it uses %v", got)
	}
}

func TestCommandsKeepTheirOrderAcrossBatches(t *testing.T) {
	const count = 20_000
	long, host := strings.Repeat("x", abi.CommandBufferSize+1), &probe{}
	mustRun(t, load(t, `intrinsic $int.to_str (int) -> (str)`+eachFrame("int", fmt.Sprintf(`
		int 0 int %d int 1 for 0
			local.get 0 call_host $number
			local.get 0 int 7 int.rem int 0 int.eq if local.get 0 call_intrinsic $int.to_str call_host $text end
		end str %q call_host $text int -1 call_host $number`, count, long)), host.config()), 1)
	var want []string
	for index := range count {
		if want = append(want, fmt.Sprintf("number(%d)", index)); index%7 == 0 {
			want = append(want, fmt.Sprintf("text(%d)", index))
		}
	}
	if want = append(want, "text("+long+")", "number(-1)"); !slices.Equal(host.output, want) {
		t.Errorf("got %d commands, want %d, or they differ", len(host.output), len(want))
	}
	for _, batch := range host.batches {
		if len(batch) > abi.CommandBufferSize+16 && !bytes.Contains(batch, []byte(long)) {
			t.Errorf("a batch has %d bytes", len(batch))
		}
	}
}

func TestCostlyCommandsTravelInShortBatches(t *testing.T) {
	host := &probe{}
	mustRun(t, load(t, `host $heavy "probe" "heavy" 1 () -> ()`+eachFrame("int", "int 0 int 1000 int 1 for 0 call_host $heavy end"), host.config()), 1)
	longest := len(slices.MaxFunc(host.batches, func(a, b []byte) int { return len(a) - len(b) })) / wire.CommandHeader
	if len(host.output) != 1000 || longest > 12 || host.polls < 80 {
		t.Errorf("%d commands, %d in one batch, %d polls", len(host.output), longest, host.polls)
	}
}

// answering is a Host whose queries see what came before them.
type answering struct {
	probe
	seen  []string
	reply []wire.Value
	err   error
}

func (a *answering) Query(_, _ int, _ []wire.Value) ([]wire.Value, error) {
	a.seen = slices.Clone(a.output)
	return a.reply, a.err
}

func TestQueries(t *testing.T) {
	ask := func(host *answering) *fault.Fault {
		config := host.config()
		config.Host = host
		err := load(t, eachFrame("", `int 1 call_host $number str "a" call_host $twice @4 call_host $text call_host $number call_host $text`), config).Frame()
		found, _ := err.(*fault.Fault)
		return found
	}
	host := &answering{reply: []wire.Value{wire.Str("first"), wire.Int(2), wire.Str("third")}}
	if found := ask(host); found != nil || !slices.Equal(host.seen, []string{"number(1)"}) || strings.Join(host.output[1:], "") != "text(third)number(2)text(first)" {
		t.Errorf("%v: the query saw %v, and the game sent %v", found, host.seen, host.output)
	}
	if found := ask(&answering{reply: []wire.Value{wire.Int(64), wire.Int(2), wire.Str("")}}); found == nil || found.Code != fault.Internal {
		t.Errorf("an int where a str belongs gives %v", found)
	}
	if found := ask(&answering{err: fault.New(fault.FrameBudget, "too much")}); found == nil || len(found.Stack) != 1 || found.Stack[0].Line != 4 {
		t.Errorf("the host's Trap gives %+v", found)
	}
}

func TestHostCallsInOneFrameAreLimited(t *testing.T) {
	sending := func(mebibytes int) *Machine {
		return load(t, eachFrame("int", fmt.Sprintf("int 0 int %d int 1 for 0 int 1 call_host $number end", mebibytes<<20/16)), (&probe{deaf: true}).config())
	}
	mustRun(t, sending(63), 2)
	if trap := asTrap(sending(65).Frame()); trap == nil || trap.Code != fault.FrameBudget || !strings.Contains(trap.Message, "64 MiB") {
		t.Errorf("got %v", trap)
	}
}

func TestRegisters(t *testing.T) {
	host := &probe{}
	machine := load(t, `intrinsic $probe.table (int) -> (int)`+eachFrame("int", `
		int -1 int 4 int 1 for 0 local.get 0 call_intrinsic $probe.table call_host $number end
		int 2305843009213693952 call_intrinsic $probe.table call_host $number`), host.config())
	machine.SetRegisters("probe.table", []int64{7, 8, 9, 10})
	machine.SetRegisters("probe.unused", []int64{1})
	mustRun(t, machine, 1)
	if got := strings.ReplaceAll(strings.Join(host.output, ""), "number", ""); got != "(0)(7)(8)(9)(0)(0)" {
		t.Errorf("got %s", got)
	}
}

func TestCyclesAreTheSameOnEveryRun(t *testing.T) {
	var counts []int64
	for range 2 {
		machine := load(t, eachFrame("int", `int 0 int 1000000 int 1 for 0 int 100 bytes.new drop end`), new(probe).config())
		mustRun(t, machine, 2)
		counts = append(counts, machine.Stats().Cycles)
	}
	if counts[0] != counts[1] || counts[0] < 10_000_000 {
		t.Errorf("got %v cycles", counts)
	}
}
