package session

import (
	"fmt"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Tape stands between a game and all that it learns of the world: its input, and the replies of the
// external domains. A recorder notes those as they pass, and a player gives the recorded ones instead.
type Tape interface {
	// BeginFrame is given the live input, and gives what the frame reads, or io.EOF if the tape has ended.
	BeginFrame(live input.State) (input.State, error)
	// Query answers a query to an external domain.
	Query(d *host.Domain, call int, args []wire.Value) ([]wire.Value, error)
	// EndFrame is told the code of the frame's Trap, or "" if it had none. Its error is a *Difference.
	EndFrame(trap fault.Code) error
}

// SetTape puts a tape into the loaded game, or with nil takes it out.
func (s *Session) SetTape(tape Tape) { s.game.tape = tape }

// A Difference is the first frame in which a game left its replay.
type Difference struct {
	Frame int64
	What  string
}

func (d *Difference) Error() string {
	return fmt.Sprintf("the replay differs at frame %d: %s", d.Frame, d.What)
}
