package cli

import (
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/debugger"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/cli/watch"
	"github.com/prometeu-go/prometeu/internal/games"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

const keysHelp = `Keys: arrows, Z, X, A, S, Q, W, Enter and Backspace are the pad. P pauses, N steps
a frame, F4 rewinds, F1 saves a state and F2 loads it, F3 shows costs, F7 saves a
screenshot, F8 a GIF, and Esc quits.`

// A run is a console that can also build its game, and follow the game's files.
type run struct {
	*play.Run
	watching, isHot bool
	web             webFlags
	// debugger is nil unless an editor has launched the game.
	debugger    *debugger.Hooks
	profileFile string
	showsStats  bool
	// builds gives the game again whenever it changes, with --watch.
	builds <-chan watch.Build
}

func newRun(cmd *cobra.Command, flags *play.Flags) (*run, error) {
	prepared, err := flags.Prepare(cmd)
	return &run{Run: prepared}, err
}

// play runs the console to its end, and gives that end as an exit code.
func (r *run) play(cartridge *cart.Cartridge) error {
	if r.web.enabled {
		return r.serveWeb(cartridge)
	}
	r.Starting = func(console *shell.Shell) (play.Follower, error) {
		w, err := r.watch(console)
		return w.follow, err
	}
	return r.profiled(func() error {
		return r.Play(func(starting func(*shell.Shell) error) error {
			return prometeu.Play(r.Context, cartridge, prometeu.PlayOptions{Shell: &r.Options, Starting: starting})
		})
	})
}

func newRunCommand() *cobra.Command { return newDebuggedRunCommand(nil) }

func newDebuggedRunCommand(hooks *debugger.Hooks) *cobra.Command {
	var profileFile string
	var flags play.Flags
	var watching, isHot bool
	var web webFlags
	cmd := &cobra.Command{
		Use:   "run [PATH]",
		Short: "Play a game",
		Long: `Plays a project, a .pbs file, a cartridge folder or a .pmc. With no PATH it plays
the project here, or else the demo.

` + keysHelp,
		Example: `  prometeu run
  prometeu run my-game --hot
  prometeu run my-game --web --watch
  prometeu run game.pmc --use gfx=term --recover
  prometeu run --headless --frames 600 --screenshot last.png --wav sound.wav`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := web.check(); err != nil {
				return command.Usage(err)
			}
			r, err := newRun(cmd, &flags)
			if err != nil {
				return err
			}
			r.watching, r.isHot, r.web = watching || isHot, isHot, web
			r.debugger, r.profileFile = hooks, profileFile
			if r.showsStats, _ = cmd.Flags().GetBool("stats"); hooks != nil && (r.watching || web.enabled || profileFile != "") {
				return command.Usagef("the debugger can't be used with --watch, --hot, --web or --profile")
			}
			if len(args) == 0 && !project.Exists(".") {
				r.Options.Unseen = r.playUnseen
				r.RewindByDefault()
				return r.playEmbedded(games.Demo())
			}
			return r.playPath(append(args, ".")[0])
		},
	}
	flags.Register(cmd)
	cmd.Flags().BoolVar(&watching, "watch", false, "reload when the game's files change, and swap in a plugin when it is rebuilt")
	cmd.Flags().BoolVar(&isHot, "hot", false, "as --watch, but the game goes on with its values as they are")
	cmd.Flags().StringVar(&profileFile, "profile", "", "write where the cycles and the allocations went to this `file`, for go tool pprof")
	web.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("profile", "web")
	cmd.MarkFlagsMutuallyExclusive("replay", "watch")
	cmd.MarkFlagsMutuallyExclusive("replay", "hot")
	cmd.MarkFlagsMutuallyExclusive("web", "hot")
	return cmd
}

// addHub has the bare command show the library.
func addHub(root *cobra.Command) {
	var flags play.Flags
	flags.Register(root)
	// The hub takes all of run's flags, and run's help is where they are listed.
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "library" })
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		r, err := newRun(cmd, &flags)
		if err == nil {
			r.Options.Home, err = r.report(project.Build(games.Hub(), r.buildOptions()))
		}
		if err != nil {
			return err
		}
		r.Options.Unseen = r.playUnseen
		return r.play(r.Options.Home)
	}
}

func (r *run) buildOptions() project.Options {
	options := project.Options{Contracts: r.Options.Contracts, Hot: r.isHot, Progress: importProgress(r.Stderr)}
	if r.debugger != nil {
		options.Compile = r.debugger.Compile
	}
	return options
}

func (r *run) playEmbedded(files fs.FS) error {
	cartridge, err := r.report(project.Build(files, r.buildOptions()))
	if err != nil {
		return err
	}
	return r.play(cartridge)
}

func (r *run) playPath(path string) error {
	game, err := project.Open(path, r.buildOptions())
	if err != nil {
		return err
	}
	if game.Kind != project.Cartridge {
		r.RewindByDefault()
	}
	// Only a build tells which files the game's maps read, and no output may land on those.
	cartridge, diagnostics, buildErr := game.Build()
	r.Guard.Game = game
	if err := r.Guard.Check(r.outputs()...); err != nil {
		return err
	}
	if r.watching {
		return r.playWatched(game)
	}
	if err := reportBuild(r.Stderr, diagnostics, buildErr); err != nil {
		return err
	}
	if r.debugger != nil {
		if err := r.awaitDebugger(game); err != nil {
			return err
		}
	}
	return r.play(cartridge)
}

// report prints a build's diagnostics.
func (r *run) report(cartridge *cart.Cartridge, diagnostics pbs.Diagnostics, err error) (*cart.Cartridge, error) {
	return cartridge, reportBuild(r.Stderr, diagnostics, err)
}

// playUnseen is for the console's own games where nothing can show them: they play a moment, and leave a picture.
func (r *run) playUnseen(options *shell.Options) {
	const seconds = 5
	if options.Frames >= 0 {
		return
	}
	options.Frames = seconds * 60
	if options.Files.Screenshot == "" {
		options.Files.Screenshot = filepath.Join(options.Folders.Captures, "unseen.png")
	}
	options.Log.Info("there is no display and no terminal, so this plays for five seconds; its last frame goes to " + options.Files.Screenshot)
}
