package fault

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestNoPluginErrorIsATrap(t *testing.T) {
	for want, err := range map[Code]error{
		PluginHung:    fmt.Errorf("%w in 5s", wire.ErrSilent),
		BadReply:      &wire.BadReply{Problem: "nonsense"},
		BadMetadata:   &wire.BadMetadata{Problem: "nonsense"},
		PluginCrashed: New(DivZero, "a plugin blames the game"),
	} {
		if f := OfPlugin(err, Culprit{}); f.Code != want || f.Class() != Panic {
			t.Errorf("%v gave %s, a %s", err, f.Code, f.Class())
		}
	}
	if class := Code("UNAVAILABLE").Class(); class != Panic {
		t.Errorf("an unknown code is a %s", class)
	}
}

func TestReportsOutcomeIsItsLastOpenFault(t *testing.T) {
	trap := &Fault{Code: DivZero, Frame: 12, Message: "m", Stack: []Site{{"speed", "src/main.pbs", 9}}}
	got, err := json.Marshal(&Report{Frames: 12, Faults: []*Fault{trap, {Code: PluginCrashed, Domain: "gfx", Recovered: true}}})
	const want = `{"outcome":"trap","frames":12,"faults":[` +
		`{"class":"trap","code":"DIV_ZERO","frame":12,"message":"m","domain":"","recovered":false,` +
		`"stack":[{"function":"speed","file":"src/main.pbs","line":9}]},` +
		`{"class":"panic","code":"PLUGIN_CRASHED","frame":0,"message":"","domain":"gfx","recovered":true,"stack":[]}]}`
	if string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
