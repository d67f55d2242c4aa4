package session

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// An effectName tells apart the display's event "quit" from the game's effect of that name.
type effectName struct {
	name    string
	isEvent bool
}

// An effect is how the session carries out one that a contract declares. Its arguments have the declared types.
type effect struct {
	// check, if set, says what is wrong with the arguments. It changes only the draft, which is
	// what the earlier effects of the same reply would leave resident.
	check func(s *Session, draft *residencyDraft, args []wire.Value) (problem string)
	apply func(s *Session, from *host.Domain, args []wire.Value)
}

// effects is all that a plugin can ask of the console. A contract says which of them its plugins may.
var effects = map[effectName]effect{
	{"pad", true}:     {apply: (*Session).onPad},
	{"gamepad", true}: {apply: (*Session).onGamepad},
	{"pointer", true}: {apply: (*Session).onPointer},
	{"mouse", true}:   {apply: (*Session).onMouse},
	{"wheel", true}:   {apply: (*Session).onWheel},
	{"key", true}:     {apply: (*Session).onKey},
	{"text", true}:    {apply: (*Session).onText},
	{"hotkey", true}:  {apply: (*Session).onHotkey},
	{"quit", true}:    {apply: (*Session).onClose},

	{"quit", false}:       {apply: func(s *Session, _ *host.Domain, _ []wire.Value) { s.game.quit = true }},
	{"print", false}:      {apply: (*Session).print},
	{"log", false}:        {apply: (*Session).log},
	{"run_cart", false}:   {check: (*Session).checkCartName, apply: (*Session).runCart},
	{"put_asset", false}:  {check: (*Session).checkPutAsset, apply: (*Session).putAsset},
	{"drop_asset", false}: {check: (*Session).checkDropAsset, apply: (*Session).dropAsset},
}

func effectOf(d *host.Domain, name string) effect {
	return effects[effectName{name, d.Contract.Effect(name).Event}]
}

func (l listener) CheckEffects(from *host.Domain, sent []wire.Effect) error {
	draft := l.game.resident.draft()
	for _, each := range sent {
		if check := effectOf(from, each.Name).check; check != nil {
			if problem := check(l.Session, &draft, each.Args); problem != "" {
				return &wire.BadReply{Problem: problem}
			}
		}
	}
	return nil
}

func (l listener) ApplyEffect(from *host.Domain, sent wire.Effect) {
	effectOf(from, sent.Name).apply(l.Session, from, sent.Args)
}

// checkDeclaredEffects holds an added contract to effects that a built-in one declares, since those are all that there are.
func checkDeclaredEffects(c *contract.Contract) error {
	for _, declared := range c.Effects {
		types := contract.PlainTypes(declared.Params)
		if !slices.ContainsFunc(contract.Builtins(), func(builtin *contract.Contract) bool {
			known := builtin.Effect(declared.Name)
			return known != nil && known.Event == declared.Event && contract.PlainTypes(known.Params) == types
		}) {
			return fmt.Errorf("the %s contract has the effect %s(%s), and may only have those of the built-in domains",
				c.Domain, declared.Name, types)
		}
	}
	return nil
}

func (s *Session) print(_ *host.Domain, args []wire.Value) {
	if s.again != nil {
		return
	}
	_, _ = s.stdout.WriteString(wire.Printable(args[0].Str())) // Flush reports it
	_ = s.stdout.WriteByte('\n')
}

func (s *Session) log(_ *host.Domain, args []wire.Value) {
	level := hclog.Debug + hclog.Level(min(max(args[0].Int, 0), int64(hclog.Error-hclog.Debug)))
	s.options.Log.Named("game").Log(level, wire.PrintableLine(args[1].Str()))
}

func (s *Session) checkCartName(_ *residencyDraft, args []wire.Value) string {
	if name := args[0].Str(); !filepath.IsLocal(name) || filepath.Base(name) != name {
		return fmt.Sprintf("the cartridge name %.200q, which leaves the library", name)
	}
	return ""
}

func (s *Session) runCart(_ *host.Domain, args []wire.Value) {
	if s.options.Hooks.RunCart != nil {
		s.options.Hooks.RunCart(args[0].Str())
	}
}
