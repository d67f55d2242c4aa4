package plugin

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Session is a plugin's link to the console that runs it.
type Session struct {
	// Settings holds the user's --set values for this domain.
	Settings map[string]string
	// Path is what the domain works on: the pack file for assets, the save
	// folder for fs, the cartridge library for system.
	Path string
	// Console is hex digits that name this run of a game, the same for every plugin that serves in it.
	Console string
	Log     hclog.Logger

	seq      uint64
	effects  []wire.Effect
	warnings warnings

	// lock guards the two fields below, since a display reports from goroutines of its own.
	lock      sync.Mutex
	emit      func(wire.Effect) // nil unless the plugin is active
	oddCounts map[string]int64
}

// Seq numbers the request being served. A request sent again after a crash has its first number.
func (s *Session) Seq() uint64 { return s.seq }

// Effect adds an effect to the reply being made. A domain's Effects type is the typed way to it.
func (s *Session) Effect(name string, args ...wire.Value) {
	s.effects = append(s.effects, wire.Effect{Name: name, Args: args})
}

// Emit sends an event, from any goroutine. It is dropped unless the plugin is active.
func (s *Session) Emit(name string, args ...wire.Value) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.emit != nil {
		s.emit(wire.Effect{Name: name, Args: args})
	}
}

func (s *Session) emitTo(emit func(wire.Effect)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.emit = emit
}

// Odd counts an argument that was clamped or ignored, and warns of the first of each kind.
// The console adds the game's source line, and turns words such as "asset 3" into that file's name.
func (s *Session) Odd(kind, format string, args ...any) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.oddCounts == nil {
		s.oddCounts = map[string]int64{}
	}
	if s.oddCounts[kind]++; s.oddCounts[kind] == 1 && s.Log != nil {
		s.warnings.add(s.Log, fmt.Sprintf(format, args...))
	}
}

// OddCount tells how often Odd was called with a kind.
func (s *Session) OddCount(kind string) int64 {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.oddCounts[kind]
}

func (s *Session) logOddCounts() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for kind, count := range s.oddCounts {
		s.Log.Debug("clamped or ignored", "kind", kind, "times", count)
	}
}

// Number reads a setting that is a number within a range.
func (s *Session) Number(key string, unset, least, most float64) (float64, error) {
	text, isSet := s.Settings[key]
	if !isSet {
		return unset, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(least <= number && number <= most) {
		return 0, fmt.Errorf("the setting %s is %q, and must be a number from %g to %g", key, text, least, most)
	}
	return number, nil
}
