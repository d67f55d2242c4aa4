package fault

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Report says how a run ended.
type Report struct {
	// Frames counts completed frames.
	Frames int64
	Faults []*Fault
}

// Fatal gives the fault that ended the run, or nil.
func (r *Report) Fatal() *Fault {
	for _, f := range slices.Backward(r.Faults) {
		if !f.Recovered {
			return f
		}
	}
	return nil
}

// MarshalJSON gives the form that --report writes.
func (r *Report) MarshalJSON() ([]byte, error) {
	type classified struct {
		Class Class `json:"class"`
		Fault
	}
	report := struct {
		Outcome string       `json:"outcome"`
		Frames  int64        `json:"frames"`
		Faults  []classified `json:"faults"`
	}{"ok", r.Frames, []classified{}}
	if fatal := r.Fatal(); fatal != nil {
		report.Outcome = string(fatal.Class())
	}
	for _, f := range r.Faults {
		entry := classified{f.Class(), *f}
		entry.Stack = append([]Site{}, f.Stack...) // a list, even if empty
		report.Faults = append(report.Faults, entry)
	}
	return json.Marshal(report)
}

// Describe gives the fault as lines for a terminal.
func (f *Fault) Describe() string {
	var text strings.Builder
	line := func(s string) { text.WriteString(wire.PrintableLine(s) + "\n") }
	class := "Panic"
	if f.Class() == Trap {
		class = "Trap"
	}
	line(fmt.Sprintf("%s %s at frame %d: %s", class, f.Code, f.Frame, f.Message))
	for _, place := range f.Places() {
		line("  " + place)
	}
	for _, output := range f.Stderr {
		line("  | " + output)
	}
	if f.Hint != "" {
		line("  " + f.Hint)
	}
	return text.String()
}

// Places gives the stack as lines, with each run of one site, as in a recursion, folded.
func (f *Fault) Places() []string {
	var places []string
	for rest := f.Stack; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0] {
			run++
		}
		place := "at " + rest[0].String()
		if run > 1 {
			place += fmt.Sprintf(", %d times", run)
		}
		places, rest = append(places, place), rest[run:]
	}
	return places
}
