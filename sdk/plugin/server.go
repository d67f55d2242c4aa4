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

// A server answers one console's requests.
type server struct {
	conn    wire.Conn
	session *Session
	handler Handler
	// calls turns an index in the core's contract into one in the plugin's, or -1.
	calls      []int
	checkpoint []byte // the last one sent or restored

	request wire.Request
	reply   wire.Reply
	encoded []byte
}

// ServeConn serves one connection until the console closes it.
func ServeConn(p Plugin, conn wire.Conn) error {
	s := &server{conn: conn}
	err := s.serve(p)
	if s.session != nil {
		s.session.emitTo(nil)
		if closer, is := s.handler.State.(io.Closer); is {
			err = errors.Join(err, closer.Close())
		}
		s.session.logOddCounts()
	}
	s.conn.Close()
	return err
}

// Pipe serves a plugin within this process, for tests, and gives the console's end.
func Pipe(p Plugin) wire.Conn {
	console, conn := wire.Pipe()
	go func() {
		if err := ServeConn(p, conn); err != nil {
			fmt.Fprintf(os.Stderr, "plugin %s: %v\n", p.Name, err)
		}
	}()
	return console
}

func (s *server) serve(p Plugin) error {
	for {
		message, err := s.conn.Receive(wire.Forever)
		if errors.Is(err, wire.ErrClosed) {
			return nil
		}
		if err == nil {
			err = s.request.Decode(message)
		}
		if err != nil {
			return err
		}
		s.reply = wire.Reply{Seq: s.request.Seq}
		next, start := s.conn, time.Now()
		switch {
		case s.request.Op == wire.OpHello && s.session == nil:
			next, err = s.greet(p)
		case s.session == nil:
			err = errors.New("the plugin isn't open")
		default:
			err = s.answer()
		}
		if err != nil {
			s.reply = wire.Reply{Seq: s.request.Seq, Refusal: err.Error()}
		}
		s.reply.Busy = time.Since(start)
		s.send()
		s.conn = next
	}
}

func (s *server) send() {
	const largestKept = 1 << 20
	if s.encoded = s.reply.Append(s.encoded[:0]); len(s.encoded) <= largestKept {
		s.conn.Send(s.encoded, nil)
		return
	}
	s.conn.Send(nil, s.encoded) // given away, which saves a copy and keeps no large buffer
	s.encoded = nil
}

// greet opens the plugin, and gives the connection for every later message.
func (s *server) greet(p Plugin) (wire.Conn, error) {
	var setup wire.Setup
	if err := json.Unmarshal(s.request.Data, &setup); err != nil {
		return s.conn, err
	}
	session := &Session{Settings: setup.Settings, Path: setup.Path, Console: setup.Console,
		Log: hclog.New(&hclog.LoggerOptions{Level: hclog.LevelFromString(setup.LogLevel), Output: os.Stderr, DisableTime: true})}
	for key := range setup.Settings {
		if p.Settings != nil && !slices.Contains(p.Settings, key) {
			session.Log.Warn(fmt.Sprintf("%s has no setting %q; it has %q", p.Name, key, p.Settings))
		}
	}
	handler, err := p.Open(session)
	if err != nil {
		return s.conn, err
	}
	s.session, s.handler = session, handler
	for _, id := range setup.Calls {
		s.calls = append(s.calls, handler.Contract.Lookup(id.Name, id.Version))
	}
	announcement := wire.Announcement{Name: p.Name, Domain: handler.Contract.Domain,
		ContractVersion: handler.Contract.Version, Calls: wire.CallIDs(handler.Contract), Approximate: p.Approximate}
	next := s.conn
	if len(setup.Rings) == 2 {
		// A wrapper script may not have passed the descriptors on; the stream serves then.
		if rings, err := wire.OpenRings(setup.Rings[0], setup.Rings[1]); err == nil {
			next, announcement.Rings = rings, true
		}
	}
	text, err := json.Marshal(announcement)
	s.reply.Results = []wire.Value{{Kind: wire.KindStr, Bytes: text}}
	return next, err
}

func (s *server) answer() error {
	request, state := &s.request, s.handler.State
	s.session.seq = request.Seq
	switch request.Op {
	case wire.OpCall:
		return s.call()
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
		s.checkpoint = append(s.checkpoint[:0], request.Data...)
		return state.Restore(wire.Keep(request.Data))
	case wire.OpActivate:
		s.session.emitTo(s.conn)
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

func (s *server) call() error {
	s.session.effects = nil
	calls, command := s.calls, s.handler.Command
	for batch := s.request.Data; len(batch) > 0; {
		call, args, rest := wire.NextCommand(batch)
		if calls[call] < 0 {
			return fmt.Errorf("call %d was not announced", call)
		}
		command(calls[call], args)
		batch = rest
	}
	query := s.request.Call
	if query != wire.NoQuery {
		if query = calls[query]; query < 0 {
			return fmt.Errorf("call %d was not announced", s.request.Call)
		}
		s.reply.Results = s.handler.Query(query, s.request.Args)
	}
	s.reply.Effects = s.session.effects
	if s.handler.Contract.CheckpointsAfter(query) {
		s.reply.State = wire.StateUnchanged
		if checkpoint := s.handler.State.Checkpoint(); !bytes.Equal(checkpoint, s.checkpoint) {
			s.checkpoint = append(s.checkpoint[:0], checkpoint...)
			s.reply.State, s.reply.Checkpoint = wire.StateChanged, s.checkpoint
		}
	}
	return nil
}
