package conformance

import (
	"bytes"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// consoleID is the Console of every setup. Each run has a scratch folder of its own.
const consoleID = "c0de"

// A domainState is what the console keeps to rebuild a plugin.
type domainState struct {
	assets     map[int64][]byte // as they were at the checkpoint
	checkpoint []byte
	journal    []*wire.Request
}

// commit takes in a request that was answered.
func (s *domainState) commit(request *wire.Request, reply *wire.Reply) {
	s.journal = append(s.journal, request)
	switch {
	case request.Op == wire.OpRestore:
		s.checkpoint = request.Data
	case reply.State == wire.StateChanged:
		s.checkpoint = bytes.Clone(reply.Checkpoint)
	case reply.State == wire.StateUntold:
		return
	}
	if s.assets == nil {
		s.assets = map[int64][]byte{}
	}
	for _, done := range s.journal {
		switch done.Op {
		case wire.OpPutAsset:
			s.assets[done.Args[0].Int] = done.Data
		case wire.OpDropAsset:
			delete(s.assets, done.Args[0].Int)
		}
	}
	s.journal = nil
}

// handover gives the requests that bring a new plugin to the checkpoint.
func (s *domainState) handover() []*wire.Request {
	var requests []*wire.Request
	for _, id := range slices.Sorted(maps.Keys(s.assets)) {
		requests = append(requests, &wire.Request{Op: wire.OpPutAsset, Args: []wire.Value{wire.Int(id)}, Data: s.assets[id]})
	}
	return append(requests, &wire.Request{Op: wire.OpRestore, Data: s.checkpoint})
}

// start brings up the first instance of the subject, unless one is serving.
func (p *player) start() error {
	if p.serving != nil {
		return nil
	}
	err := p.rebuild(p.subject)
	if p.serving != nil {
		p.announcement = p.serving.Client().Announcement
	}
	return err
}

// swap replaces the instance between two requests, as the console does in a swap.
func (p *player) swap(dial Dialer, description string) error {
	p.after = description
	return p.rebuild(dial)
}

// crash lets the plugin carry a request out, and then replaces it as if its reply had never come.
func (p *player) crash(request *wire.Request) error {
	p.crashDue = false
	if _, err := p.serving.Do(request); err != nil {
		return p.blame("it gave no good reply", err)
	}
	p.serving.Kill()
	p.serving = nil
	p.after = "a crash: the plugin was killed once it had answered a request, and a rebuilt one was sent that request again"
	return p.rebuild(p.subject)
}

// rebuild has a new instance take over, in the order that the console keeps.
func (p *player) rebuild(dial Dialer) error {
	setup := wire.Setup{Console: consoleID, LogLevel: "error"}
	if p.contract.Path != "" {
		var err error
		if setup.Path, err = p.scratch.path(); err != nil {
			return err
		}
	}
	next, err := dial(p.ctx, p.contract, setup)
	if err != nil {
		return p.blame("it didn't start", err)
	}
	previous := p.serving
	p.serving = next
	if previous != nil {
		defer previous.Kill()
	}
	if err := p.prepare(next, p.state.handover()...); err != nil {
		return err
	}
	if previous != nil {
		if err := p.prepare(previous, &wire.Request{Op: wire.OpRelease}); err != nil {
			return err
		}
	}
	if err := p.prepare(next, append([]*wire.Request{{Op: wire.OpActivate}}, p.state.journal...)...); err != nil {
		return err
	}
	if previous != nil {
		// It gets the chance to clean up, and so to remove what its successor needs.
		// How well it ends is the business of one case only.
		_ = previous.Stop()
	}
	return nil
}

// prepare sends requests whose replies need only keep the contract.
func (p *player) prepare(instance Instance, requests ...*wire.Request) error {
	for _, request := range requests {
		if _, err := instance.Do(request); err != nil {
			failure := p.blame("it failed while a plugin was being set up", err)
			failure.Sent = lastCalls(p.contract, []*wire.Request{request})
			return failure
		}
	}
	return nil
}
