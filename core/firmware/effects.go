package firmware

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// checkEffects holds added contracts to the effects that the built-in ones define, which are all that Effect can do.
func checkEffects(contracts []*contract.Contract) error {
	for _, c := range contracts[len(contract.Domains):] {
		for _, effect := range c.Effects {
			if !slices.ContainsFunc(contract.Builtins(), func(builtin *contract.Contract) bool {
				known := builtin.Effect(effect.Name)
				return known != nil && known.Event == effect.Event && contract.PlainTypes(known.Params) == contract.PlainTypes(effect.Params)
			}) {
				return fmt.Errorf("the %s contract has the effect %s(%s), and may only have those of the built-in domains",
					c.Domain, effect.Name, contract.PlainTypes(effect.Params))
			}
		}
	}
	return nil
}

// Effect carries out what a plugin asks. Its arguments have been checked against the contract.
func (l listener) Effect(from *host.Domain, effect wire.Effect) error {
	const hotkeyLimit = 16
	switch args := effect.Args; effect.Name {
	case "pad":
		l.input.SetPad(args[0].Int, gfx.Buttons(args[1].Int))
	case "pointer":
		l.input.SetPointer(args[0].Int, args[1].Int, args[2].Bool())
	case "hotkey":
		if len(l.hotkeys) < hotkeyLimit {
			l.hotkeys = append(l.hotkeys, gfx.Hotkey(args[0].Str()))
		}
	case "quit":
		if from.Contract.Effect("quit").Event {
			l.closing = true
		} else {
			l.game.quit = true
		}
	case "print":
		_, _ = l.stdout.WriteString(wire.Printable(args[0].Str())) // Flush reports it
		_ = l.stdout.WriteByte('\n')
	case "log":
		level := hclog.Debug + hclog.Level(min(max(args[0].Int, 0), int64(hclog.Error-hclog.Debug)))
		l.options.Log.Named("game").Log(level, wire.PrintableLine(args[1].Str()))
	case "run_cart":
		return l.runCart(args[0].Str())
	case "put_asset":
		return l.moveAsset(args[0].Str(), args[1].Int, wire.Keep(args[2].Bytes), true)
	case "drop_asset":
		return l.moveAsset(args[0].Str(), args[1].Int, nil, false)
	}
	return nil
}

func (c *Console) runCart(name string) error {
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return &wire.BadReply{Problem: fmt.Sprintf("the cartridge name %.200q, which leaves the library", name)}
	}
	cartridge, err := cart.Open(filepath.Join(c.options.Folders.Library, name))
	if err != nil {
		// Only its manifest had been read, so a damaged one shows here. The game that asked goes on.
		c.turnDown(err)
		return nil
	}
	c.game.next = cartridge
	return nil
}

func (c *Console) turnDown(damage error) {
	c.options.Log.Error(wire.PrintableLine(damage.Error()))
	c.notify("That cartridge is damaged")
}

// residents counts the assets that the core keeps, so that a plugin can't fill its memory.
type residents struct {
	sizes map[residentKey]int
	total int
	// handed adds up this frame's arrivals. The journal keeps them until the frame ends, even those unloaded since.
	handed int
}

type residentKey struct {
	domain *host.Domain
	id     int64
}

const (
	residentLimit      = 512 << 20
	residentCountLimit = 1 << 20
)

func (c *Console) moveAsset(domain string, id int64, data []byte, put bool) error {
	to, resident := c.domain(domain), &c.game.resident
	if to != c.gfx && to != c.audio {
		return &wire.BadReply{Problem: fmt.Sprintf("an asset for the domain %.64q, which takes none", domain)}
	}
	key := residentKey{to, id}
	total := resident.total - resident.sizes[key] + len(data)
	if total > residentLimit || len(resident.sizes) > residentCountLimit {
		return &wire.BadReply{Problem: fmt.Sprintf("more than the %d MiB of assets that may be resident", residentLimit>>20)}
	}
	resident.total = total
	if put {
		resident.sizes[key] = len(data)
		resident.handed += len(data)
		to.PutAsset(id, data)
	} else {
		delete(resident.sizes, key)
		to.DropAsset(id)
	}
	return nil
}
