package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"
)

// Parse reads a contract file and checks that it is coherent.
func Parse(text []byte) (*Contract, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	c := new(Contract)
	if err := decoder.Decode(c); err != nil {
		return nil, fmt.Errorf("not a contract: %w", err)
	}
	if err := c.Validate(); err != nil {
		return nil, fmt.Errorf("contract of %q: %w", c.Domain, err)
	}
	return c, nil
}

// Validate checks that a contract is coherent.
func (c *Contract) Validate() error {
	switch {
	case c == nil:
		return errors.New("it is empty")
	case c.Format != Format:
		return fmt.Errorf(`"format" is %d, and this console reads %d`, c.Format, Format)
	case !isName(c.Domain) || c.Domain != strings.ToLower(c.Domain):
		return errors.New(`"domain" must be a lower-case name`)
	case c.Version < 1:
		return errors.New(`"version" must be 1 or more`)
	case !slices.Contains([]string{"", "tick", "reply"}, c.Checkpoint):
		return errors.New(`"checkpoint" must be "tick" or "reply"`)
	case c.CheckpointEvery != 0 && (uint64(c.CheckpointEvery) > 60 || c.Checkpoint == "reply" || !c.TicksAlways()):
		return errors.New(`"checkpoint_every" must be 1 to 60, in a domain whose "checkpoint" is "tick" and whose "ticks" is "always"`)
	case !slices.Contains([]string{"", "on_work", "always"}, c.Ticks):
		return errors.New(`"ticks" must be "on_work" or "always"`)
	case !slices.Contains([]string{"", "read", "write"}, c.Path):
		return errors.New(`"path" must be "read" or "write"`)
	case c.WorksOn != "" && (c.Path == "" || !slices.Contains([]string{Pack, Saves, Library}, c.WorksOn)):
		return errors.New(`"works_on" goes with "path", and must be "pack", "saves" or "library"`)
	case !slices.Contains([]string{"", "game", "console"}, c.Lifetime):
		return errors.New(`"lifetime" must be "game" or "console"`)
	case c.OutlivesGames() && c.Path != "" && c.WorksOn != Library:
		return errors.New(`a domain whose "path" is one game's can't have the "lifetime" of the console`)
	case c.DeadlineSeconds < 0 || c.DeadlineSeconds > 3600:
		return errors.New(`"deadline_seconds" must be between 0 and 3600`)
	case len(c.Calls) > math.MaxUint16:
		return errors.New(`"calls" may list at most 65,535`)
	case c.Status != "" && c.Enum(c.Status) == nil:
		return fmt.Errorf(`"status" names %s, which is not among "enums"`, c.Status)
	}
	for i := range c.Enums {
		if err := c.validateEnum(&c.Enums[i]); err != nil {
			return fmt.Errorf("enum %q: %w", c.Enums[i].Name, err)
		}
	}
	for i := range c.Effects {
		effect := &c.Effects[i]
		if !isName(effect.Name) || c.Effect(effect.Name) != effect {
			return fmt.Errorf("effect %q needs a name of its own", effect.Name)
		}
		if err := c.validateFields(effect.Params, SendWindow, FillWindow, Filled); err != nil {
			return fmt.Errorf("effect %q: %w", effect.Name, err)
		}
	}
	for i := range c.Calls {
		if err := c.validateCall(i); err != nil {
			return fmt.Errorf("call %q: %w", c.Calls[i].Name, err)
		}
	}
	tick := c.CallIndex(Tick)
	if tick < 0 || !c.Calls[tick].Console || len(c.Calls[tick].Params) == 0 || c.Calls[tick].Params[0].Type != Int {
		return errors.New(`it needs the console call "tick", whose first parameter is the frame, an int`)
	}
	return nil
}

func (c *Contract) validateEnum(enum *Enum) error {
	if !isName(enum.Name) || !Type(enum.Name).IsEnum() || c.Enum(enum.Name) != enum {
		return errors.New("it needs a name of its own")
	}
	if len(enum.Cases) == 0 {
		return errors.New("it has no cases")
	}
	for i, each := range enum.Cases {
		if !isName(each.Name) || enum.Value(each.Name) != i {
			return fmt.Errorf("case %q needs a name of its own", each.Name)
		}
	}
	return nil
}

func (c *Contract) validateCall(index int) error {
	call := &c.Calls[index]
	service, method, _ := strings.Cut(call.Method, ".")
	switch {
	case !isName(call.Name) || c.Lookup(call.Name, call.Version) != index:
		return errors.New("it needs a name and version of its own")
	case call.Version < 1:
		return errors.New(`"version" must be 1 or more`)
	case call.Cost < 0 || call.Cost > 1<<30:
		return errors.New(`"cost" must be between 0 and 2^30`)
	case call.Boot && !c.fitsBoot(call):
		return errors.New(`a "boot" call is a "console" call with no parameters, which returns the "status" enum and a bool`)
	case call.Optional && (!call.Console || call.Name == Tick):
		return errors.New(`an "optional" call is a "console" call, and is not the tick`)
	case call.Method != "" && (!isName(service) || !isName(method)):
		return errors.New(`"method" must look like "Service.name"`)
	}
	if err := errors.Join(c.validateFields(call.Params, Filled), c.validateFields(call.Results, SendWindow, FillWindow)); err != nil {
		return err
	}
	fills := countOf(call.Params, FillWindow)
	if fills > 1 || fills != countOf(call.Results, Filled) {
		return errors.New("it may have one fill_window parameter, with one filled result")
	}
	if fills+countOf(call.Params, SendWindow) == 0 {
		return nil
	}
	if len(call.Results) == 0 || string(call.Results[0].Type) != c.Status || c.Enum(c.Status).Value(c.BadWindow) < 0 {
		return errors.New(`a call with a window returns the "status" enum first, and "bad_window" names one of its cases`)
	}
	return nil
}

func (c *Contract) fitsBoot(call *Call) bool {
	results := call.Results
	return call.Console && len(call.Params) == 0 && len(results) == 2 && string(results[0].Type) == c.Status && results[1].Type == Bool
}

func (c *Contract) validateFields(fields []Field, misplaced ...Type) error {
	for i, field := range fields {
		switch {
		case !isName(field.Name) || slices.ContainsFunc(fields[:i], func(f Field) bool { return f.Name == field.Name }):
			return fmt.Errorf("field %q needs a name of its own", field.Name)
		case field.Type.IsEnum() && c.Enum(string(field.Type)) == nil:
			return fmt.Errorf("%s has the unknown type %q", field.Name, field.Type)
		case slices.Contains(misplaced, field.Type):
			return fmt.Errorf("%s can't have the type %s there", field.Name, field.Type)
		}
	}
	return nil
}

func countOf(fields []Field, t Type) int {
	count := 0
	for _, field := range fields {
		if field.Type == t {
			count++
		}
	}
	return count
}

func isName(s string) bool { return token.IsIdentifier(s) || token.IsKeyword(s) }
