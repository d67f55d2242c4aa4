package e2e

import (
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
)

// Some tests must show that nothing happens for a while. They don't sleep: they wait until a second
// console, the witness, has done the very thing, which proves that there was time enough for it.

// standsStill reports whether the console runs no frame while a witness runs ten.
func (c *console) standsStill() bool {
	c.m.t.Helper()
	witness := newMachine(c.m.t)
	witness.write("idle.pbs", idleGame)
	before := c.awaitFrame(0).Frame
	witness.run(0, "run", "idle.pbs", "--headless", "--realtime", "--frames", "10")
	return c.awaitFrame(0).Frame == before
}

// awaitBlocked waits until a stopped plugin holds the game up.
func (c *console) awaitBlocked() {
	c.m.t.Helper()
	eventually(c.m.t, "the game to wait for its plugin", c.standsStill)
}

// outlastDeadline returns once a witness has given up on a silent plugin.
func outlastDeadline(t *testing.T) {
	t.Helper()
	witness := newMachine(t)
	witness.write("idle.pbs", idleGame)
	c := witness.start(append([]string{"run", "idle.pbs", "--headless", "--report", "report.json"}, flawed(t, "gfx", "hangs", 0)...)...)
	wantPanic(witness, c, fault.PluginHung, "gfx", "mischief")
}
