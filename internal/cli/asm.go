package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
	"github.com/prometeu-go/prometeu/sdk/textfile"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newAsmCommand() *cobra.Command {
	var out string
	var key keyFile
	cmd := &cobra.Command{
		Use:   "asm FILE -o OUT",
		Short: "Turn bytecode text into a cartridge",
		Long: `Assembles the text that 'prometeu disasm' prints. If OUT ends in .pbx it is the
bare program. If it is a cartridge already, only its program is replaced.
Otherwise it is a new cartridge, a folder or a .pmc, that may call the domains
which the program names. A cartridge is signed with your author key, as by build.

A program that fails verification is written all the same, with a warning.`,
		Example: `  prometeu disasm game.pmc > game.pbxs
  prometeu asm game.pbxs -o game.pmc`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return command.Usagef("name the output with -o, as in -o game.pmc")
			}
			program, err := assembleFile(args[0])
			if err != nil {
				return err
			}
			if err := pbx.Verify(program); err != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: this program will Trap with BAD_BYTECODE: %s\n", wire.Printable(err.Error()))
			}
			return writeProgram(program, args[0], out, key)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the cartridge `folder`, .pmc or .pbx to write")
	key.register(cmd)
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

func writeProgram(program *pbx.Program, source, out string, key keyFile) error {
	guard := play.NewGuard(source, string(key))
	if isBareProgram(out) {
		if err := guard.Check(output.File{Path: out, Kind: output.Program}); err != nil {
			return err
		}
		return output.WriteBytes(out, pbx.Encode(program))
	}
	if err := guard.Check(output.File{Path: out, Kind: output.Cartridge}); err != nil {
		return err
	}
	cartridge, err := cartridgeFor(program, source, out)
	if err != nil {
		return err
	}
	cartridge.Program, cartridge.FromSource = pbx.Encode(program), true
	if err := key.sign(cartridge); err != nil {
		return err
	}
	return output.WriteCartridge(cartridge, out)
}

// cartridgeFor gives the cartridge that is at the output already, or else a new one for the program.
func cartridgeFor(program *pbx.Program, source, out string) (*cart.Cartridge, error) {
	if !output.IsStream(out) && cart.Exists(out) {
		return cart.Open(out)
	}
	var domains []string
	for _, call := range program.HostCalls {
		domains = append(domains, call.Module)
	}
	manifest, err := project.LoneManifest(source, domains)
	return &cart.Cartridge{Manifest: manifest}, err
}
