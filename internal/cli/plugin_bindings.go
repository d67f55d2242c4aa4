package cli

import (
	"go/token"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/bindgen"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func newPluginBindingsCommand() *cobra.Command {
	var out, packageName, page string
	cmd := &cobra.Command{
		Use:   "bindings CONTRACT -o FILE",
		Short: "Write a domain's contract as Go",
		Long: `Writes the Go interface that a plugin for the domain implements, and the code that
serves it. The project that 'prometeu plugin new' makes runs this from go generate.`,
		Example: `  prometeu plugin bindings dice.json -o calls.gen.go
  prometeu plugin bindings dice.json -o dice/calls.gen.go --package dice --reference dice.md`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if out == "" {
				return command.Usagef("name the output with -o, as in -o calls.gen.go")
			}
			if !token.IsIdentifier(packageName) {
				return command.Usagef("--package is %q, which is no name for a Go package", packageName)
			}
			c, err := play.ReadContract(args[0])
			if err != nil {
				return err
			}
			code, err := bindgen.Bindings(c, packageName, false)
			if err != nil {
				return err
			}
			err = play.NewGuard(args[0]).Check(output.File{Path: out, Kind: output.Bindings}, output.File{Path: page, Kind: output.Reference})
			if err == nil {
				err = output.WriteBytes(out, code)
			}
			if err != nil || page == "" {
				return err
			}
			return output.WriteBytes(page, bindgen.Reference([]*contract.Contract{c}))
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the Go `file` to write")
	cmd.Flags().StringVar(&packageName, "package", "main", "the `name` of its package")
	cmd.Flags().StringVar(&page, "reference", "", "also write the calls' reference to this Markdown `file`")
	return cmd
}
