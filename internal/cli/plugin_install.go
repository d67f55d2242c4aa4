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
	var replaces bool
	cmd := &cobra.Command{
		Use:   "install PACKAGE",
		Short: "Install a plugin's package, for this user",
		Long: `Checks a package, shows what its plugin asks to reach, and installs it if you
agree. After that, --use DOMAIN=NAME is enough. It replaces a plugin of the same name,
and asks first if another author signed that one.`,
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
			if err := describePackage(cmd.ErrOrStderr(), archive, store); err != nil {
				return err
			}
			if err := confirmAuthor(cmd, archive, store, replaces); err != nil {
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
	cmd.Flags().BoolVar(&replaces, "replace", false, "agree without being asked that it takes the place of another author's plugin")
	cmd.Flags().Lookup("grant").NoOptDefVal = grantAll
	return cmd
}

func describePackage(out io.Writer, archive *install.Archive, store install.Store) error {
	manifest := archive.Manifest
	grants, err := manifest.LocalGrants()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s %s is a plugin for %s.\n", manifest.Name, manifest.Version, manifest.Domain)
	if archive.Author == "" {
		fmt.Fprintln(out, "It is unsigned, so nothing says who made it.")
	} else {
		fmt.Fprintf(out, "It is signed with the key %s.\n", archive.Author)
	}
	if manifest.Contract != nil {
		fmt.Fprintf(out, "It adds the domain %s, and will run for any game that uses that.\n", manifest.Domain)
	}
	if old, err := store.Find(manifest.Domain, manifest.Name); err == nil {
		fmt.Fprintf(out, "It replaces the installed version, %s.\n", old.Version)
	}
	if ours := contract.Builtin(manifest.Domain); ours != nil && ours.Version != manifest.ContractVersion {
		fmt.Fprintf(out, "It was made for version %d of the contract, and this console has version %d.\n", manifest.ContractVersion, ours.Version)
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

// confirmAuthor asks before a plugin is replaced by one that its author didn't sign, which --grant doesn't cover.
func confirmAuthor(cmd *cobra.Command, archive *install.Archive, store install.Store, agreed bool) error {
	old, err := store.Find(archive.Domain, archive.Name)
	if err != nil || old.Author == "" || old.Author == archive.Author {
		return nil
	}
	cmd.PrintErrf("The installed one is by another author, whose key is %s.\n", old.Author)
	if agreed {
		return nil
	}
	return ask(cmd, "Replace it?", "--replace")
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
	return ask(cmd, "Grant this, and install it?", "--grant")
}

// ask gives nil for a yes. The flag is what would have said so beforehand.
func ask(cmd *cobra.Command, question, flag string) error {
	fmt.Fprint(cmd.ErrOrStderr(), question+" [y/N] ")
	// One reader serves every question, since it reads ahead.
	input := bufio.NewReader(cmd.InOrStdin())
	cmd.SetIn(input)
	answers := make(chan string, 1)
	go func() {
		answer, _ := input.ReadString('\n') // no answer is no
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
			return fmt.Errorf("not installed; to agree without being asked, pass %s", flag)
		}
		return nil
	}
}
