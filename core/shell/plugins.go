package shell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
)

// Swap replaces the plugin that was chosen for a domain, and tells how long the game paused
// for that. After an error the old plugin serves on. Any goroutine may call it.
func (s *Shell) Swap(domain string, plugin host.Plugin) (time.Duration, error) {
	return s.await(s.remote.swaps, func(done completion) {
		d := s.session.Host.Domain(domain)
		if d == nil {
			done(0, fmt.Errorf("this console has no domain %q", domain))
			return
		}
		s.session.BeginSwap(d.Device(), plugin, func(pause time.Duration, err error) {
			logSwap(s.options.Log, s.session, d.Device(), pause, err)
			done(pause, err)
		})
	})
}

// Plug adds a filter or a mirror to a running game, and tells how long that paused. Any goroutine may call it.
func (s *Shell) Plug(domain string, role host.Role, plugin host.Plugin) (time.Duration, error) {
	return s.await(s.remote.requests, func(done completion) {
		output, err := s.session.Output(domain)
		if err != nil {
			done(0, err)
			return
		}
		output.Plug(role, plugin, func(pause time.Duration, err error) {
			if err == nil && role == host.Mirror {
				s.pluginReplaced(output.Devices()[len(output.Devices())-1])
			}
			done(pause, err)
		})
	})
}

// Unplug removes the last of a domain's filters and mirrors that has this name or path. Any goroutine may call it.
// It is taken even while that plugin keeps the frame loop waiting.
func (s *Shell) Unplug(domain, plugin string) (time.Duration, error) {
	return s.await(s.remote.swaps, func(done completion) {
		start := time.Now()
		stages, err := s.findStages(domain, plugin)
		if err == nil {
			s.removeStage(stages[len(stages)-1])
		}
		done(time.Since(start), err)
	})
}

// Restart swaps each of a domain's filters and mirrors that has this path for a new process. Any goroutine may call it.
func (s *Shell) Restart(domain, path string) (time.Duration, error) {
	return s.await(s.remote.swaps, func(done completion) {
		stages, failure := s.findStages(domain, path)
		if failure != nil {
			done(0, failure)
		}
		left, paused := len(stages), time.Duration(0)
		for _, stage := range stages {
			s.session.BeginSwap(stage, stage.Chosen(), func(pause time.Duration, err error) {
				logSwap(s.options.Log, s.session, stage, pause, err)
				if left, paused, failure = left-1, paused+pause, errors.Join(failure, err); left == 0 {
					done(paused, failure)
				}
			})
		}
	})
}

func (s *Shell) findStages(domain, plugin string) ([]*host.Domain, error) {
	output, err := s.session.Output(domain)
	if err != nil {
		return nil, err
	}
	names := []string{}
	stages := slices.DeleteFunc(output.Stages(), func(stage *host.Domain) bool {
		names = append(names, stage.Plugin().Name)
		return stage.Plugin().Name != plugin && (stage.Plugin().Path != plugin || stage.Plugin().Builtin)
	})
	if len(stages) == 0 {
		return nil, fmt.Errorf("%s has no filter or mirror %q; it has %s", domain, plugin, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return stages, nil
}

func (s *Shell) removeStage(stage *host.Domain) {
	stage.Remove()
	s.adaptToDisplay()
	s.publishStatus()
}
