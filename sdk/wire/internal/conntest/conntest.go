// Package conntest holds the test that every carrier of messages must pass.
package conntest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// reusedSize is where a carrier changes from a reused buffer to a new one.
const reusedSize = 256 << 10

// Exchange sends messages of many sizes through an echoing end, all before any is read back.
func Exchange(t *testing.T, core, plugin wire.Conn) {
	t.Helper()
	ended := make(chan error)
	go func() {
		for {
			message, err := plugin.Receive(wire.Forever)
			if err != nil {
				plugin.Close()
				ended <- err
				return
			}
			plugin.Send(message, nil)
		}
	}()
	random := rand.NewChaCha8([32]byte{})
	var sent [][]byte
	for _, size := range []int{1, 3, 4, 5, 1000, reusedSize, reusedSize + 1, 9, 5 << 20, 2, 300 << 10, 77} {
		message := make([]byte, size)
		_, _ = random.Read(message)
		core.Send(message[:size/3], message[size/3:])
		sent = append(sent, message)
	}
	for _, want := range sent {
		if got, err := core.Receive(time.Minute); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("a message of %d bytes came back as %d bytes (%v)", len(want), len(got), err)
		}
	}
	if message, err := core.Receive(time.Millisecond); message != nil || err != nil {
		t.Errorf("an idle connection gave %v, %v", message, err)
	}
	core.Close()
	if err := <-ended; !errors.Is(err, wire.ErrClosed) {
		t.Errorf("the other end saw %v", err)
	}
}
