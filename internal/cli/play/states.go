package play

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/internal/output"
)

// timeFlags are the flags for states, rewinding and replays.
type timeFlags struct {
	saves []string
	load  string
}

func (f *timeFlags) register(cmd *cobra.Command, o *shell.Options) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.saves, "save-state", nil, "write the game's state just before a frame, as `FRAME:FILE` (repeatable)")
	flags.StringVar(&f.load, "load-state", "", "start from the state in this `file`")
	flags.BoolVar(&o.Rewind, "rewind", false, "keep the last minute, for F4 and prometeu rewind (the default for a project in real time)")
	flags.Int64Var(&o.Until, "until", 0, "fast-forward the replay to frame `N`, and then play on yourself")
	flags.BoolVar(&o.InputsOnly, "inputs-only", false, "take only the input from the replay, and compare nothing")
	cmd.MarkFlagsMutuallyExclusive("replay", "load-state")
	cmd.MarkFlagsMutuallyExclusive("seed", "load-state")
}

func (f *timeFlags) apply(cmd *cobra.Command, o *shell.Options) (err error) {
	switch hasUntil := cmd.Flags().Changed("until"); {
	case (hasUntil || o.InputsOnly) && o.Files.Replay == "":
		return command.Usagef("--until and --inputs-only go with --replay")
	case hasUntil && o.Until < 1:
		return command.Usagef("--until is a frame from 1 up")
	}
	for _, text := range f.saves {
		when, path, _ := strings.Cut(text, ":")
		frame, err := strconv.ParseInt(when, 10, 64)
		if err != nil || frame < 0 || path == "" {
			return command.Usagef("--save-state takes FRAME:FILE, not %q", text)
		}
		o.States = append(o.States, shell.ScheduledState{Frame: frame, Path: path})
	}
	if f.load != "" {
		o.State, err = state.Read(f.load)
	}
	return err
}

// RewindByDefault turns rewinding on for play in real time, unless the flag has said otherwise.
func (r *Run) RewindByDefault() {
	if !r.hasRewindFlag {
		r.Options.Rewind = r.Options.Paced
	}
}

// move carries out a request of prometeu state or prometeu rewind.
func (r *Run) move(console *shell.Shell, request control.Travel) (int64, error) {
	switch {
	case request.Save != "":
		if err := r.Guard.Check(output.File{Path: request.Save, Kind: output.State}); err != nil {
			return 0, err
		}
		if output.IsStream(request.Save) {
			return 0, errors.New("a running console can save a state only to a plain file")
		}
		saved, err := console.SaveState()
		if err != nil {
			return 0, fmt.Errorf("the state can't be saved: %w", err)
		}
		return saved.Frame, output.WriteBytes(request.Save, saved.Encode())
	case request.Load != "":
		saved, err := state.Read(request.Load)
		if err != nil {
			return 0, err
		}
		if err := console.LoadState(saved); err != nil {
			return 0, fmt.Errorf("%s can't be loaded: %w", request.Load, err)
		}
		return saved.Frame, nil
	}
	return console.Rewind(request.Rewind)
}
