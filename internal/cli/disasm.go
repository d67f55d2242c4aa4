package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

func newDisasmCommand() *cobra.Command {
	var out string
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:   "disasm CART",
		Short: "Print a cartridge's bytecode as text",
		Long: `Prints the PBX of a cartridge, a .pbx file, a project or a .pbs file: its tables,
its exports and each function, with source lines. Function 0 is the entrypoint.
'prometeu asm' turns the text back into the same bytes.`,
		Example: `  prometeu disasm game.pmc
  prometeu disasm src/main.pbs -o main.pbxs`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			encoded, game, err := readProgram(cmd, args[0], extraContracts)
			if err != nil {
				return err
			}
			program, err := pbx.Decode(encoded)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if out == "" {
				_, err = io.WriteString(cmd.OutOrStdout(), pbx.Disassemble(program))
				return err
			}
			guard := play.NewGuard(append(extraContracts, args[0])...)
			guard.Game = game
			if err := guard.Check(output.File{Path: out, Kind: output.Assembly}); err != nil {
				return err
			}
			return output.WriteBytes(out, []byte(pbx.Disassemble(program)))
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `file` to write (default: standard output)")
	extraContracts.Register(cmd)
	return cmd
}

func isBareProgram(path string) bool {
	return strings.EqualFold(filepath.Ext(path), filepath.Ext(cart.ProgramFile))
}

// readProgram also gives the game that the program is part of, if there is one.
func readProgram(cmd *cobra.Command, path string, extraContracts play.ContractFiles) ([]byte, *project.Project, error) {
	if isBareProgram(path) {
		encoded, err := os.ReadFile(path)
		return encoded, nil, err
	}
	game, cartridge, err := buildGame(cmd, path, extraContracts)
	if err != nil {
		return nil, nil, err
	}
	return cartridge.Program, game, nil
}
