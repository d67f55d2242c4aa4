package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/profile"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/project"
)

// outputs is Outputs with the profile.
func (r *run) outputs() []output.File {
	return append(r.Outputs(), output.File{Path: r.profileFile, Kind: output.Profile})
}

// profiled plays a game, and tells where its cycles went if --profile or --stats asks, however it ended.
func (r *run) profiled(play func() error) error {
	if r.profileFile == "" && !r.showsStats || r.debugger != nil {
		return play()
	}
	if err := r.Guard.Check(r.outputs()...); err != nil {
		return err
	}
	var measured vm.Profile
	r.Options.Observe = func(s *session.Session) { s.Instrument = func(config *vm.Config) { config.Profile = &measured } }
	ending := play()
	if r.showsStats {
		fmt.Fprint(r.Stderr, profile.Top(measured.Samples()))
	}
	if r.profileFile == "" {
		return ending
	}
	folder := ""
	if game, isSource := r.Guard.Game.(*project.Project); isSource && game.Kind != project.Cartridge {
		if folder, _ = filepath.Abs(game.Path); game.Kind == project.LoneFile { // without it, the names stay relative
			folder = filepath.Dir(folder)
		}
	}
	err := output.Write(r.profileFile, 0o666, func(out io.Writer) error { return profile.Write(out, measured.Samples(), folder) })
	if _, isSaid := errors.AsType[command.ExitCode](ending); isSaid && err != nil {
		r.Options.Log.Error(err.Error())
	}
	return errors.Join(ending, err)
}
