package cli

import (
	"fmt"

	"aead.dev/minisign"
	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

const keyHelp = `The game is signed with your author key, which is made on first use as author.key
in the config folder. Keep a copy: players' saves pass to a new version unasked
only if the same key signed it.`

// keyFile is the value of --key.
type keyFile string

func (k *keyFile) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(k), "key", "", "sign with the minisign secret key in this `file`, and not with your own")
}

// sign signs the user's own work. A cartridge that is only converted keeps its author unless --key is given:
// signed by default, a stranger's game would get the user's saves.
func (k keyFile) sign(cartridge *cart.Cartridge) error {
	if k == "" && !cartridge.FromSource {
		return nil
	}
	key, err := k.read()
	if err != nil {
		return err
	}
	return cartridge.Sign(key)
}

func (k keyFile) read() (minisign.PrivateKey, error) {
	if k != "" {
		return config.ReadKey(string(k))
	}
	key, err := config.UserKey()
	if err != nil {
		return key, fmt.Errorf("%w; --key FILE names another key", err)
	}
	return key, nil
}
