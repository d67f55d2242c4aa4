package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/config"
)

// addCompletions teaches the shell the names of domains and plugins, wherever the usage line of cmd,
// or of a command under it, says DOMAIN or PLUGIN. Cobra itself completes commands, flags and files.
func addCompletions(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
	if cmd.Flags().Lookup("use") != nil {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc("use", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return fromCatalog(func(entry config.Entry) string { return entry.Domain + "=" + entry.Name }), cobra.ShellCompDirectiveNoFileComp
		}))
	}
	placeholders := strings.Fields(cmd.Use)[1:]
	if len(placeholders) > 0 {
		cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			return completeArgument(placeholders, args)
		}
	}
}

func completeArgument(placeholders, args []string) ([]string, cobra.ShellCompDirective) {
	if len(args) >= len(placeholders) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	switch placeholders[len(args)] {
	case "DOMAIN":
		return fromCatalog(func(entry config.Entry) string { return entry.Domain }), cobra.ShellCompDirectiveNoFileComp
	case "PLUGIN", "NAME":
		return fromCatalog(func(entry config.Entry) string {
			if placeholders[0] == "DOMAIN" && args[0] != entry.Domain {
				return ""
			}
			return entry.Name
		}), cobra.ShellCompDirectiveDefault
	case "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// fromCatalog lists, once each, the words other than "" that the known plugins give.
func fromCatalog(word func(config.Entry) string) []string {
	entries, err := config.Catalog()
	if err != nil {
		cobra.CompErrorln(err.Error())
	}
	var words []string
	for _, entry := range entries {
		if text := word(entry); text != "" && !slices.Contains(words, text) {
			words = append(words, text)
		}
	}
	return words
}
