package shell

import (
	"context"
	"errors"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// Play makes a shell, shows it to starting unless that is nil, and runs a game on it.
// A run that ends on a crash screen gives that *fault.Fault, which has been logged already.
func Play(ctx context.Context, options Options, cartridge *cart.Cartridge, starting func(*Shell) error) error {
	console, err := New(ctx, options)
	if err == nil && starting != nil {
		err = starting(console)
	}
	if err != nil {
		return err
	}
	report, err := console.Run(cartridge)
	if fatal := report.Fatal(); fatal != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return fatal
	}
	return err
}
