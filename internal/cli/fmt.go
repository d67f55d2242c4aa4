package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/pbs/format"
	"github.com/prometeu-go/prometeu/sdk/textfile"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newFmtCommand() *cobra.Command {
	var checking bool
	cmd := &cobra.Command{
		Use:   "fmt [PATH...]",
		Short: "Lay out a game's source in the one style",
		Long: `Formats .pbs files and barrels: those named, and all in the folders named (by
default the one here). It prints the name of each that it changes. A file with
a syntax error is reported and left as it is, and the exit code is then 1.`,
		Example: `  prometeu fmt
  prometeu fmt my-game --check`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"."}
			}
			failed := false
			for _, root := range args {
				paths, err := findSources(root)
				if err != nil {
					return err
				}
				for _, path := range paths {
					changed, err := formatFile(path, checking)
					if err != nil {
						fmt.Fprintln(cmd.ErrOrStderr(), wire.Printable(err.Error()))
					} else if changed {
						fmt.Fprintln(cmd.OutOrStdout(), wire.PrintableLine(path))
					}
					failed = failed || err != nil || changed && checking
				}
			}
			if failed {
				return command.ExitCode(command.ExitError)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&checking, "check", false, "change nothing: name the files that would change, and exit 1 if there are any")
	return cmd
}

func findSources(root string) (paths []string, err error) {
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && format.IsSource(info.Name()):
		return []string{root}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is not source: fmt takes folders, .pbs files and barrels", root)
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && textfile.IsLitter(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && format.IsSource(entry.Name()):
			paths = append(paths, filepath.Join(root, name))
		}
		return nil
	})
	return paths, err
}

// formatFile keeps a file's permissions, any link to it, and line ends in the manner of Windows.
func formatFile(path string, checking bool) (changed bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return false, err
	} else if !info.Mode().IsRegular() {
		return false, fmt.Errorf("%s is not an ordinary file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	text, err := textfile.Decode(path, data)
	if err != nil {
		return false, err
	}
	formatted, mistakes := format.Source(filepath.ToSlash(path), string(text))
	if mistakes != nil {
		return false, fmt.Errorf("%s", strings.TrimSuffix(mistakes.String(), "\n"))
	}
	if changed = formatted != string(text); !changed || checking {
		return changed, nil
	}
	if bytes.Contains(data, []byte("\r\n")) {
		formatted = strings.ReplaceAll(formatted, "\n", "\r\n")
	}
	if path, err = filepath.EvalSymlinks(path); err == nil {
		err = output.WriteBytes(path, []byte(formatted))
	}
	if err != nil {
		return false, err
	}
	return true, os.Chmod(path, info.Mode().Perm())
}
