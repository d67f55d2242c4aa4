package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func newPluginPackCommand() *cobra.Command {
	var manifest install.Manifest
	var grants []string
	var out string
	var key keyFile
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:   "pack DOMAIN PROGRAM [FILE...]",
		Short: "Make a plugin into a package that others can install",
		Long: `Makes one archive of a plugin's program, any files or folders that go beside
it, their checksums, and the grants that it asks for, with the contract of a domain
beyond the five. It is signed with your author key. Prints the archive's name.`,
		Example: `  prometeu plugin pack gfx ./crt --version 1.0.0 --grant display
  prometeu plugin pack audio plugin.py lib/ --name chimes -o chimes.pmplugin`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			program := args[1]
			manifest.Domain = args[0]
			manifest.Name = cmp.Or(manifest.Name, strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)))
			if manifest.Grants, err = parseGrants(grants); err != nil {
				return err
			}
			contracts, err := extraContracts.Load()
			if err != nil {
				return err
			}
			index := slices.IndexFunc(contracts, func(c *contract.Contract) bool { return c.Domain == manifest.Domain })
			if index < 0 {
				return command.Usagef("there is no domain %q; for one beyond %s, pass --contract", manifest.Domain, strings.Join(contract.Domains, ", "))
			}
			if manifest.ContractVersion = contracts[index].Version; index >= len(contract.Domains) {
				manifest.Contract = contracts[index]
			}
			if err := refuseBuiltinName(&manifest); err != nil {
				return fmt.Errorf("%w; choose another with --name", err)
			}
			draft, err := install.NewDraft(manifest, program, args[2:])
			if err != nil {
				return err
			}
			out = cmp.Or(out, manifest.Name+"-"+manifest.Version+install.Extension)
			guard := play.NewGuard(slices.Concat(draft.Sources(), extraContracts, []string{string(key)})...)
			if err := guard.Check(output.File{Path: out, Kind: output.Package}); err != nil {
				return err
			}
			secret, err := key.read()
			if err != nil {
				return err
			}
			draft.Key = &secret
			if err := output.Write(out, 0o666, draft.Write); err != nil || output.IsStream(out) {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), out)
			return err
		},
	}
	cmd.Flags().StringVar(&manifest.Name, "name", "", "the `name` that users will give to --use (default: the program's)")
	cmd.Flags().StringVar(&manifest.Version, "version", "0.1.0", "the plugin's own `version`")
	cmd.Flags().StringVar(&manifest.Platform, "platform", "", "`OS/ARCH` or any (default: this machine's, or any for a script)")
	cmd.Flags().StringArrayVar(&grants, "grant", nil, "ask for a `GRANT`: "+sandbox.GrantForms+"; repeatable")
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `file` to write (default: NAME-VERSION"+install.Extension+")")
	extraContracts.Register(cmd)
	key.register(cmd)
	return cmd
}

func parseGrants(texts []string) (grants []sandbox.Grant, err error) {
	for _, text := range texts {
		grant, err := sandbox.ParseGrant(text)
		if err != nil {
			return nil, command.Usage(err)
		}
		grants = append(grants, grant)
	}
	return grants, nil
}

// refuseBuiltinName keeps a package from passing for one of the console's own plugins.
func refuseBuiltinName(manifest *install.Manifest) error {
	if slices.Contains(config.Builtins(manifest.Domain), strings.ToLower(manifest.Name)) {
		return fmt.Errorf("%s is the name of a built-in %s plugin", manifest.Name, manifest.Domain)
	}
	return nil
}
