package conformance

import (
	"context"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A script records a case. Its requests go to the reference plugin as they are
// made, while its swaps and crashes are only noted: so a case expects, of a
// disturbed plugin, the replies of an undisturbed one.
//
// After its first error a script does nothing, so cases check none.
type script struct {
	contract  *contract.Contract
	reference *player
	skips     func(*contract.Call) bool
	records   []wire.Record
	err       error

	commands []byte // they go with the next request
	seq      uint64
	frame    int64
}

func (s suite) record(ctx context.Context, each testCase) *script {
	c := s.contract
	if each.contract != nil {
		c = each.contract(c)
	}
	recorded := &script{contract: c, skips: s.skips, reference: &player{ctx: ctx, contract: c, subject: s.reference}}
	defer recorded.reference.close()
	s.prepare(recorded)
	each.write(recorded)
	return recorded
}

// file is one of the files that the plugin starts with. A name that ends in a slash is a folder.
func (s *script) file(name string, content []byte) {
	s.addStartingFile(wire.FileRecord(0, name, content))
}

func (s *script) link(name, target string) {
	record := wire.FileRecord(0, name, []byte(target))
	record.Type = recordLink
	s.addStartingFile(record)
}

func (s *script) addStartingFile(record wire.Record) {
	if s.err == nil {
		s.records, s.err = append(s.records, record), s.reference.play(record)
	}
}

// must gives a fixture's bytes, and ends the script if they couldn't be made.
func (s *script) must(fixture []byte, err error) []byte {
	if s.err == nil {
		s.err = err
	}
	return fixture
}

// send records a request, and gives its results, which last until the next one.
func (s *script) send(request *wire.Request) []wire.Value {
	if s.err != nil {
		return nil
	}
	if request.Op == wire.OpCall || request.Op == wire.OpPutAsset || request.Op == wire.OpDropAsset {
		s.seq++
		request.Seq = s.seq
	}
	reply, err := s.reference.exchange(request)
	if s.err = err; err != nil {
		return nil
	}
	s.records = append(s.records, wire.Record{Type: wire.RecordRequest, Data: request.Encode()},
		wire.Record{Type: wire.RecordReply, Data: reply.Append(nil)})
	return reply.Results
}

func (s *script) command(name string, args ...wire.Value) {
	s.commands = wire.AppendCommand(s.commands, s.contract.CallIndex(name), args...)
}

// call sends the waiting commands, and then a query if there is one.
func (s *script) call(query int, args ...wire.Value) []wire.Value {
	commands := s.commands
	s.commands = nil
	return s.send(&wire.Request{Op: wire.OpCall, Call: query, Args: args, Data: commands})
}

// flush sends the waiting commands by themselves, as the console does in a long frame.
func (s *script) flush() {
	if len(s.commands) > 0 {
		s.call(wire.NoQuery)
	}
}

// ask makes a query whose first result the contract leaves in no doubt. That
// holds the reference itself to the contract. It gives the second result's int.
func (s *script) ask(want int64, name string, args ...wire.Value) int64 {
	results := s.call(s.contract.CallIndex(name), args...)
	if s.err == nil && results[0].Int != want {
		s.err = fmt.Errorf("%s(%s) gave %v, and the case says %d", name, wire.FormatValues(args), results[0], want)
	}
	if len(results) < 2 {
		return 0
	}
	return results[1].Int
}

// tick ends a frame, and asks for its capture if the domain has one.
func (s *script) tick() { s.endFrame(true) }

func (s *script) endFrame(capture bool) {
	tick := s.contract.CallIndex(contract.Tick)
	args := []wire.Value{wire.Int(s.frame)}
	for _, param := range s.contract.Calls[tick].Params[1:] {
		args = append(args, wire.Value{Kind: wire.KindOf(param.Type)})
		if param.Name == "capture" && param.Type == contract.Bool {
			args[len(args)-1] = wire.Bool(capture)
		}
	}
	s.call(tick, args...)
	s.frame++
}

func (s *script) ticks(count int) {
	for range count {
		s.tick()
	}
}

func (s *script) putAsset(id int64, payload []byte) {
	s.flush()
	s.send(&wire.Request{Op: wire.OpPutAsset, Args: []wire.Value{wire.Int(id)}, Data: payload})
}

func (s *script) dropAsset(id int64) {
	s.flush()
	s.send(&wire.Request{Op: wire.OpDropAsset, Args: []wire.Value{wire.Int(id)}})
}

func (s *script) restore(checkpoint []byte) {
	s.flush()
	s.send(&wire.Request{Op: wire.OpRestore, Data: checkpoint})
}

// checkpoint gives the reference's last checkpoint.
func (s *script) checkpoint() []byte { return s.reference.state.checkpoint }

func (s *script) note(disturbance wire.RecordType) {
	s.records = append(s.records, wire.Record{Type: disturbance})
}

func (s *script) swapToReference() { s.note(recordSwapToReference) }
func (s *script) swapToSubject()   { s.note(recordSwapToSubject) }
func (s *script) crashInNextCall() { s.note(recordCrash) }
