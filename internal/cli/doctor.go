package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/doctor"
	"github.com/prometeu-go/prometeu/internal/config"
)

func newDoctorCommand() *cobra.Command {
	var flags config.Flags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what works on this machine, and how to fix the rest",
		Long: `Starts each plugin that a game would, and says whether it serves, what it may
reach, and what would fix it. It exits 1 only if no game could run at all.`,
		Example: `  prometeu doctor
  prometeu doctor --config mine.toml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := flags.Options()
			if err != nil {
				return command.Usage(err)
			}
			settings, err := config.Load(options)
			if err != nil {
				return err
			}
			if err := settings.CheckDomains(); err != nil {
				return command.Usage(err)
			}
			report := doctor.Examine(cmd.Context(), settings)
			if err := errors.Join(cmd.Context().Err(), report.Print(cmd.OutOrStdout())); err != nil {
				return err
			}
			if !report.CanPlay {
				return errors.New("no game can run: a domain has no plugin that serves")
			}
			return nil
		},
	}
	flags.Register(cmd.Flags())
	flags.RegisterUse(cmd.Flags())
	return cmd
}
