package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/textfile"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newAsmCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "asm FILE -o OUT",
		Short: "Turn bytecode text into a cartridge",
		Long: `Assembles the text that 'prometeu disasm' prints. If OUT ends in .pbx it is the
bare program. If it is a cartridge already, only its program is replaced.
Otherwise it is a new cartridge, a folder or a .pmc, that may call the domains
which the program names.

A program that fails verification is written all the same, with a warning.`,
		Example: `  prometeu disasm game.pmc > game.pbxs
  prometeu asm game.pbxs -o game.pmc`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" {
				return usagef("name the output with -o, as in -o game.pmc")
			}
			program, err := assembleFile(args[0])
			if err != nil {
				return err
			}
			if err := pbx.Verify(program); err != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: this program will Trap with BAD_BYTECODE: %s\n", wire.Printable(err.Error()))
			}
			return writeProgram(program, args[0], output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the cartridge `folder`, .pmc or .pbx to write")
	return cmd
}

func assembleFile(path string) (*pbx.Program, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		text, err = textfile.Decode(path, text)
	}
	if err != nil {
		return nil, err
	}
	program, err := pbx.Assemble(string(text))
	if syntax, isSyntax := errors.AsType[*pbx.SyntaxError](err); isSyntax {
		return nil, fmt.Errorf("%s:%d: %s", path, syntax.Line, syntax.Reason)
	}
	return program, err
}

func writeProgram(program *pbx.Program, source, output string) error {
	encoded := pbx.Encode(program)
	if isBareProgram(output) {
		return cart.ReplaceFile(output, 0o666, func(file io.Writer) error {
			_, err := file.Write(encoded)
			return err
		})
	}
	cartridge := &cart.Cartridge{}
	_, err := os.Stat(output)
	if entries, readErr := os.ReadDir(output); errors.Is(err, fs.ErrNotExist) || readErr == nil && len(entries) == 0 {
		var domains []string
		for _, call := range program.HostCalls {
			domains = append(domains, call.Module)
		}
		cartridge.Manifest, err = project.LoneManifest(source, domains)
	} else {
		cartridge, err = cart.Open(output)
	}
	if err != nil {
		return err
	}
	cartridge.Program = encoded
	return cart.Write(cartridge, output)
}
