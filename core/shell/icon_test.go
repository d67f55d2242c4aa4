package shell_test

import (
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/gametest"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestTheIconGoesOnlyToADisplayThatAnnouncesTheCall(t *testing.T) {
	for callCount, want := range map[int]int{gfx.CallIcon: 0, gfx.CallIcon + 1: 1} {
		p, icons := newPlayer(t), 0
		p.options.Frames = 2
		p.use("gfx", plugin.Plugin{Name: "counting", Open: func(session *plugin.Session) (plugin.Handler, error) {
			handler, err := gfxheadless.Plugin().Open(session)
			announced, command := *handler.Contract, handler.Command
			announced.Calls = announced.Calls[:callCount]
			handler.Contract, handler.Command = &announced, func(call int, args wire.Packed) {
				if command(call, args); call == gfx.CallIcon {
					icons++
				}
			}
			return handler, err
		}})
		game := gametest.Compile(t, counting)
		game.Icon = []byte("any bytes")
		if report := p.run(game); len(report.Faults) > 0 || icons != want {
			t.Errorf("a display with %d calls got %d icons, and the faults %v", callCount, icons, report.Faults)
		}
	}
}
