package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func newDisasmCommand() *cobra.Command {
	var extraContracts contractFiles
	cmd := &cobra.Command{
		Use:   "disasm CART",
		Short: "Print a cartridge's bytecode as text",
		Long: `Prints the PBX of a cartridge, a .pbx file, a project or a .pbs file: its tables,
its exports and each function, with source lines. Function 0 is the entrypoint.
'prometeu asm' turns the text back into the same bytes.`,
		Example: `  prometeu disasm game.pmc
  prometeu disasm src/main.pbs > main.pbxs`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			encoded, err := readProgram(cmd, args[0], extraContracts)
			if err != nil {
				return err
			}
			program, err := pbx.Decode(encoded)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), pbx.Disassemble(program))
			return err
		},
	}
	extraContracts.register(cmd)
	return cmd
}

func isBareProgram(path string) bool {
	return strings.EqualFold(filepath.Ext(path), filepath.Ext(cart.ProgramFile))
}

func readProgram(cmd *cobra.Command, path string, extraContracts contractFiles) ([]byte, error) {
	if isBareProgram(path) {
		return os.ReadFile(path)
	}
	contracts, err := extraContracts.load()
	if err != nil {
		return nil, err
	}
	cartridge, diagnostics, err := project.Load(path, project.Options{Contracts: contracts})
	if err := diagnostics.Print(cmd.ErrOrStderr()); err != nil {
		return nil, err
	}
	if errors.Is(err, project.ErrBuildFailed) {
		return nil, exitCode(exitError)
	} else if err != nil {
		return nil, err
	}
	return cartridge.Program, nil
}
