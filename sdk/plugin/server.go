package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Server answers one console's requests, whatever carries them. It is for one goroutine.
// Authors don't meet it: Serve runs one in a plugin's process, and a console may run one in its own.
type Server struct {
	Plugin Plugin
	// Emit is given the plugin's events, from any goroutine.
	Emit func(wire.Effect)
	// Log is the plugin's log. If it is nil, that goes to standard error.
	Log hclog.Logger

	// openRings, if set, takes up the console's offer of shared memory, and reports whether it could.
	openRings func(descriptors []int) bool

	session *Session // nil until the greeting
	handler Handler
	// calls turns an index in the core's contract into one in the plugin's, or -1.
	calls      []int
	checkpoint []byte // the last one sent or restored
	// untold is about how many bytes of requests the console has had to keep since the state was last told.
	untold int
	reply  wire.Reply
}

// Handle answers a request. The reply, and all that it points to, is valid until the next call.
func (s *Server) Handle(request *wire.Request) *wire.Reply {
	s.reply = wire.Reply{Seq: request.Seq}
	start := time.Now()
	var err error
	switch {
	case request.Op == wire.OpHello && s.session == nil:
		err = s.greet(request)
	case s.session == nil:
		err = errors.New("the plugin isn't open")
	default:
		err = s.answer(request)
	}
	if err != nil {
		s.reply = wire.Reply{Seq: request.Seq, Refusal: err.Error()}
	}
	s.reply.Busy = time.Since(start)
	return &s.reply
}

// Close ends the plugin, if it was opened.
func (s *Server) Close() (err error) {
	if s.session == nil {
		return nil
	}
	s.session.emitTo(nil)
	if closer, is := s.handler.State.(io.Closer); is {
		err = closer.Close()
	}
	s.session.logOddCounts()
	return err
}

// greet opens the plugin, and announces what it serves.
func (s *Server) greet(request *wire.Request) error {
	var setup wire.Setup
	if err := json.Unmarshal(request.Data, &setup); err != nil {
		return err
	}
	p, session := s.Plugin, &Session{Settings: setup.Settings, Path: setup.Path, Console: setup.Console, Log: s.Log}
	if session.Log == nil {
		session.Log = hclog.New(&hclog.LoggerOptions{Level: hclog.LevelFromString(setup.LogLevel), Output: os.Stderr, DisableTime: true})
	}
	for key := range setup.Settings {
		if p.Settings != nil && !slices.Contains(p.Settings, key) {
			session.Log.Warn(fmt.Sprintf("%s has no setting %q; it has %q", p.Name, key, p.Settings))
		}
	}
	handler, err := p.Open(session)
	if err != nil {
		return err
	}
	s.session, s.handler = session, handler
	for _, id := range setup.Calls {
		s.calls = append(s.calls, handler.Contract.Lookup(id.Name, id.Version))
	}
	var served []wire.CallID
	for index, id := range wire.CallIDs(handler.Contract) {
		if !slices.Contains(handler.Omitted, index) {
			served = append(served, id)
		}
	}
	text, err := json.Marshal(wire.Announcement{
		Name: p.Name, Domain: handler.Contract.Domain, ContractVersion: handler.Contract.Version,
		Calls: served, Approximate: p.Approximate, Origins: true,
		Rings: s.openRings != nil && s.openRings(setup.Rings),
	})
	s.reply.Results = []wire.Value{{Kind: wire.KindStr, Bytes: text}}
	return err
}

func (s *Server) answer(request *wire.Request) error {
	state := s.handler.State
	s.session.seq = request.Seq
	s.untold += requestOverhead + len(request.Data)
	switch request.Op {
	case wire.OpCall:
		return s.call(request)
	case wire.OpPutAsset:
		if holder, is := state.(AssetHolder); is {
			if err := holder.PutAsset(request.Args[0].Int, wire.Keep(request.Data)); err != nil {
				holder.DropAsset(request.Args[0].Int)
				s.session.Odd("bad asset", "asset %d is ignored: %v", request.Args[0].Int, err)
			}
		}
	case wire.OpDropAsset:
		if holder, is := state.(AssetHolder); is {
			holder.DropAsset(request.Args[0].Int)
		}
	case wire.OpRestore:
		s.checkpoint, s.untold = append(s.checkpoint[:0], request.Data...), 0
		return state.Restore(wire.Keep(request.Data))
	case wire.OpActivate:
		s.session.emitTo(s.Emit)
		if device, is := state.(Device); is {
			return device.Activate()
		}
	case wire.OpRelease:
		if device, is := state.(Device); is {
			device.Release()
		}
		s.session.emitTo(nil)
	default:
		return fmt.Errorf("unexpected op %d", request.Op)
	}
	return nil
}

func (s *Server) call(request *wire.Request) error {
	s.session.effects = nil
	if err := s.runCommands(request.Data); err != nil {
		return err
	}
	query := request.Call
	if query != wire.NoQuery {
		if query = s.calls[query]; query < 0 {
			return fmt.Errorf("call %d was not announced", request.Call)
		}
		s.reply.Results = s.handler.Query(query, request.Args)
	}
	s.reply.Effects = s.session.effects
	// A call with nothing in it is how the console asks for the state, as for a save state.
	if s.handler.Contract.CheckpointsAfter(query) || query == wire.NoQuery && len(request.Data) == 0 {
		s.tellState(request)
	}
	return nil
}

// The console keeps every request until a reply tells the state, so a checkpoint is postponed only while those are few.
const (
	requestOverhead = 256
	mostUntold      = 4 << 20
)

func (s *Server) tellState(request *wire.Request) {
	changed, large := true, false
	if state, is := s.handler.State.(LargeState); is {
		changed, large = state.Changed()
	}
	if changed && large && s.untold < mostUntold && wire.MayPostponeCheckpoint(s.handler.Contract, request) {
		return
	}
	s.reply.State, s.untold = wire.StateUnchanged, 0
	if !changed {
		return
	}
	if checkpoint := s.handler.State.Checkpoint(); !bytes.Equal(checkpoint, s.checkpoint) {
		s.checkpoint = append(s.checkpoint[:0], checkpoint...)
		s.reply.State, s.reply.Checkpoint = wire.StateChanged, s.checkpoint
	}
}

func (s *Server) runCommands(batch []byte) error {
	if len(batch) == 0 {
		return nil
	}
	warnings, calls, command := &s.session.warnings, s.calls, s.handler.Command
	warnings.hold()
	defer warnings.release(s.session.Log)
	for len(batch) > 0 {
		call, args, rest := wire.NextCommand(batch)
		if calls[call] < 0 {
			return fmt.Errorf("call %d was not announced", call)
		}
		if command(calls[call], args); warnings.areWaiting.Load() {
			warnings.log(s.session.Log, wire.OriginOf(batch))
		}
		batch = rest
	}
	return nil
}
