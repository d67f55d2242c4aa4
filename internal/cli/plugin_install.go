package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// grantAll is the value of a bare --grant.
const grantAll = "all"

func newPluginInstallCommand() *cobra.Command {
	var granted []string
	cmd := &cobra.Command{
		Use:   "install PACKAGE",
		Short: "Install a plugin's package, for this user",
		Long: `Checks a package, shows what its plugin asks to reach, and installs it if you
agree. After that, --use DOMAIN=NAME is enough. It replaces a plugin of the same name.`,
		Example: `  prometeu plugin install crt-1.0.0.pmplugin
  prometeu plugin install crt-1.0.0.pmplugin --grant=display`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 && len(granted) > 0 {
				return fmt.Errorf("name one package, and write each grant with an equals sign, as in --grant=display")
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := config.Store()
			if err != nil {
				return err
			}
			archive, err := install.Open(args[0])
			if err != nil {
				return err
			}
			defer archive.Close()
			if err := refuseBuiltinName(archive.Manifest); err != nil {
				return err
			}
			if err := describePackage(cmd.ErrOrStderr(), archive.Manifest, store); err != nil {
				return err
			}
			if err := getConsent(cmd, archive.Grants, granted); err != nil {
				return err
			}
			if err := store.Install(archive); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Installed %s %s. Use it with --use %s=%[1]s\n", archive.Name, archive.Version, archive.Domain)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&granted, "grant", nil, "agree without being asked: to everything, or as --grant=`GRANT` (repeatable) to no more than that")
	cmd.Flags().Lookup("grant").NoOptDefVal = grantAll
	return cmd
}

func describePackage(out io.Writer, manifest *install.Manifest, store install.Store) error {
	grants, err := manifest.LocalGrants()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s %s is a plugin for %s.\n", manifest.Name, manifest.Version, manifest.Domain)
	if old, err := store.Find(manifest.Domain, manifest.Name); err == nil {
		fmt.Fprintf(out, "It replaces the installed version, %s.\n", old.Version)
	}
	if ours := contract.Builtin(manifest.Domain); ours != nil && ours.Version != manifest.ContractVersion {
		fmt.Fprintf(out, "It was made for version %d of the contract, not %d, and will serve only games whose calls it has.\n", manifest.ContractVersion, ours.Version)
	}
	support := sandbox.Available()
	if !support.Confines() {
		fmt.Fprintf(out, "Nothing can be confined here (%s): it will run only with --sandbox=off, able to do all that you can.\n", support.Reason)
	}
	if len(grants) == 0 {
		fmt.Fprintln(out, "It asks for no grants.")
		return nil
	}
	fmt.Fprintln(out, "It asks to:")
	for i, grant := range grants {
		fmt.Fprintf(out, "  %s: %s\n", manifest.Grants[i], grant.Meaning())
	}
	return nil
}

func getConsent(cmd *cobra.Command, asked []sandbox.Grant, granted []string) error {
	if len(asked) == 0 || slices.Contains(granted, grantAll) {
		return nil
	}
	if len(granted) > 0 {
		agreed, err := parseGrants(granted)
		if err != nil {
			return err
		}
		for _, grant := range asked {
			if !slices.Contains(agreed, grant) {
				return fmt.Errorf("not installed: it asks for %s, which --grant doesn't give", grant)
			}
		}
		return nil
	}
	fmt.Fprint(cmd.ErrOrStderr(), "Grant this, and install it? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is no
		answers <- answer
	}()
	select {
	case <-cmd.Context().Done():
		return cmd.Context().Err()
	case answer := <-answers:
		if !strings.HasSuffix(answer, "\n") {
			fmt.Fprintln(cmd.ErrOrStderr())
		}
		if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return fmt.Errorf("not installed; to agree without being asked, pass --grant")
		}
		return nil
	}
}
