package rings

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/internal/conntest"
)

func newRingPair(t *testing.T) (core, plugin wire.Conn) {
	t.Helper()
	core, files, err := New()
	if err != nil {
		t.Fatal(err)
	}
	if files[0].Truncate(0) == nil {
		t.Error("a plugin can shrink the shared memory")
	}
	var fds [2]int
	for i, file := range files {
		if fds[i], err = unix.Dup(int(file.Fd())); err != nil {
			t.Fatal(err)
		}
		file.Close()
	}
	if plugin, err = Open(fds[0], fds[1]); err != nil {
		t.Fatal(err)
	}
	return core, plugin
}

func TestRingsCarryMessagesOfAnySize(t *testing.T) {
	core, plugin := newRingPair(t)
	conntest.Exchange(t, core, plugin)
}

func TestRingsTrustNoCount(t *testing.T) {
	core, plugin := newRingPair(t)
	defer core.Close()
	defer plugin.Close()
	plugin.(*ringConn).mine.written.Store(1 << 40)
	plugin.(*ringConn).mine.read.Store(1 << 50)
	core.Send([]byte("into a ring that claims to be read ahead"), nil)
	if _, err := core.Receive(0); !errors.As(err, new(*wire.BadReply)) {
		t.Errorf("got %v", err)
	}
}
