package process

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Solo is a plugin's process outside any game, for a tool that sends every request itself.
type Solo struct{ process *Process }

// LaunchSolo starts a plugin and greets it.
func LaunchSolo(ctx context.Context, plugin Plugin, site host.Site) (*Solo, error) {
	process, err := launch(&Process{Plugin: plugin, site: site, ctx: ctx, isSolo: true})
	if err != nil {
		return nil, withLastWords(err)
	}
	if err := process.Greet(); err != nil {
		return nil, withLastWords(process.abandon(err))
	}
	return &Solo{process}, nil
}

// Client holds what the greeting found out.
func (s *Solo) Client() *wire.Client { return s.process.Client }

// Do sends a request and waits for its reply. Any error but a refused restore ends the process.
func (s *Solo) Do(request *wire.Request) (*wire.Reply, error) {
	if request.Op == wire.OpActivate {
		s.process.SetActive(true)
	}
	reply, err := s.process.Do(request)
	if request.Op == wire.OpRelease {
		s.process.SetActive(false)
	}
	if _, refused := errors.AsType[*wire.Refusal](err); err == nil || refused && request.Op == wire.OpRestore {
		return reply, err
	}
	return nil, withLastWords(s.process.abandon(err))
}

// Stop hangs up, and is an error unless the plugin then exits with status 0.
func (s *Solo) Stop() error {
	s.process.hangUp()
	byItself := s.process.end(closeGrace)
	switch child := s.process.child; {
	case child == nil:
		return nil
	case !byItself:
		return fmt.Errorf("it was still running after %s", closeGrace)
	case child.Ending() != "exit status 0":
		return errors.New(strings.Join(append([]string{child.Ending()}, s.process.output.tail()...), "\n| "))
	}
	return nil
}

// Kill ends the plugin's whole process tree at once.
func (s *Solo) Kill() { s.process.end(0) }

// withLastWords spells a fault out, since no Panic report will.
func withLastWords(err error) error {
	f, is := errors.AsType[*fault.Fault](err)
	if !is {
		return err
	}
	text := strings.Join(append([]string{f.Message}, f.Stderr...), "\n| ")
	return errors.New(strings.TrimSpace(text + "\n" + f.Hint))
}
