package session

import (
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

func TestEffectsAreThoseOfTheContracts(t *testing.T) {
	declared := map[effectName]bool{}
	for _, c := range contract.Builtins() {
		for _, each := range c.Effects {
			name := effectName{each.Name, each.Event}
			if declared[name] = true; effects[name].apply == nil {
				t.Errorf("nothing carries out %s's effect %s", c.Domain, each.Name)
			}
			if each.Event && effects[name].check != nil {
				t.Errorf("the event %s has a check, and events are applied unchecked", each.Name)
			}
		}
	}
	if len(declared) != len(effects) {
		t.Errorf("the contracts declare %d effects, and the session has %d", len(declared), len(effects))
	}
}
