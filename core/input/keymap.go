package input

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// A Keymap says which keys are the pads' buttons and the console's own, and which of a gamepad's buttons is which.
type Keymap struct {
	// buttons gives, for each of gfx.Keys, what it holds on each pad.
	buttons [mostKeys][gfx.PadCount]gfx.Buttons
	hotkeys map[gfx.Key]gfx.Hotkey
	// gamepad gives, for each button that a gamepad reports, what it holds.
	gamepad [len(ButtonNames)]gfx.Buttons
}

// Bindings is a Keymap as a player writes it: by table ("pad0" to "pad3", "console" or "gamepad"), and by
// button or hotkey, the names of what presses that.
type Bindings map[string]map[string][]string

func defaultBindings() Bindings {
	pad := func(keys string) map[string][]string {
		table := map[string][]string{}
		for bit, names := range strings.Fields(keys) {
			table[ButtonNames[bit]] = strings.Split(names, "/")
		}
		return table
	}
	return Bindings{
		"pad0": pad("up down left right z x a s q w enter/keypad_enter backspace"),
		"pad1": pad("i k j l g h t y u o m b"), "pad2": {}, "pad3": {},
		"gamepad": pad(strings.Join(ButtonNames[:], " ")),
		"console": {"pause": {"f5", "p"}, "step": {"f6", "n"}, "screenshot": {"f7"}, "gif": {"f8"}, "stats": {"f3"},
			"escape": {"f10", "escape"}, "mute": {"f9"}, "quieter": {"minus"}, "louder": {"equal"},
			"save": {"f1"}, "load": {"f2"}, "slot": {"f12"}, "rewind": {"f4", "r"}},
	}
}

// NewKeymap lays a player's bindings over the usual ones. What the player binds anew stops doing what it did.
func NewKeymap(chosen Bindings) (*Keymap, error) {
	all := defaultBindings()
	for table, bindings := range chosen {
		if all[table] == nil {
			return nil, fmt.Errorf("input has no table %q; it has %s", table, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
		}
		for _, names := range bindings {
			all.unbind(table == "gamepad", names)
		}
	}
	k := &Keymap{hotkeys: map[gfx.Key]gfx.Hotkey{}}
	for _, table := range slices.Sorted(maps.Keys(all)) {
		actions := ButtonNames[:]
		if table == "console" {
			actions = slices.Sorted(maps.Keys(all[table]))
		}
		maps.Copy(all[table], chosen[table])
		for _, action := range slices.Sorted(maps.Keys(all[table])) {
			if !slices.Contains(actions, action) {
				return nil, fmt.Errorf("input.%s has no %q; it has %s", table, action, strings.Join(actions, ", "))
			}
			for _, name := range all[table][action] {
				if err := k.bind(table, action, strings.ToLower(name)); err != nil {
					return nil, fmt.Errorf("input.%s.%s: %w", table, action, err)
				}
			}
		}
	}
	return k, nil
}

// unbind takes some names out of the gamepad's table, or out of the keyboard's.
func (b Bindings) unbind(onGamepad bool, names []string) {
	for table, bindings := range b {
		for action, old := range bindings {
			bindings[action] = slices.DeleteFunc(old, func(name string) bool {
				return (table == "gamepad") == onGamepad && slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
			})
		}
	}
}

func (k *Keymap) bind(table, action, name string) error {
	button := gfx.Buttons(1) << max(slices.Index(ButtonNames[:], action), 0)
	if table == "gamepad" {
		reported, err := find(ButtonNames[:], name, "button")
		if err == nil {
			k.gamepad[reported] |= button
		}
		return err
	}
	if table == "console" && slices.Contains(gfx.FunctionKeys, gfx.Key(name)) {
		k.hotkeys[gfx.Key(name)] = gfx.Hotkey(action)
		return nil
	}
	key, err := find(gfx.Keys, gfx.Key(name), "key")
	if err != nil {
		return err
	}
	if pad, isNoPad := strconv.Atoi(strings.TrimPrefix(table, "pad")); isNoPad == nil {
		k.buttons[key][pad] |= button
	} else {
		k.hotkeys[gfx.Key(name)] = gfx.Hotkey(action)
	}
	return nil
}

func find[Name ~string](names []Name, name Name, kind string) (int, error) {
	if index := slices.Index(names, name); index >= 0 {
		return index, nil
	}
	return 0, fmt.Errorf("%q is no %s; they are %s", name, kind, strings.Trim(fmt.Sprint(names), "[]"))
}

// Hotkey gives what a key does to the console, or "". While a game reads the keyboard, only the function keys do anything.
func (k *Keymap) Hotkey(key gfx.Key, gameReadsKeys bool) gfx.Hotkey {
	if gameReadsKeys && !slices.Contains(gfx.FunctionKeys, key) {
		return ""
	}
	return k.hotkeys[key]
}

// FromGamepad gives what a gamepad's buttons hold.
func (k *Keymap) FromGamepad(reported int64) (held gfx.Buttons) {
	for bit, buttons := range k.gamepad {
		if reported>>bit&1 != 0 {
			held |= buttons
		}
	}
	return held
}

// PressPads adds the buttons that the held keys stand for.
func (k *Keymap) PressPads(held *Held) {
	for key := range gfx.Keys {
		for pad := 0; pad < gfx.PadCount && held.Keys.Has(key); pad++ {
			held.Pads[pad] |= k.buttons[key][pad]
		}
	}
}
