// Package control lets ps, swap, plug and unplug reach a running console.
//
// Each console listens on PID.sock in a folder that only its user can enter,
// and answers one JSON request on each connection. On Windows that file names a port, and a secret.
package control

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/userdir"
)

const (
	socketExtension = ".sock"
	maxRequestSize  = 16 << 20
)

// A request for nothing else asks for the status.
type request struct {
	Secret string         `json:"secret,omitempty"`
	Swap   *config.Choice `json:"swap,omitempty"`
	// Plug is a field of its own, so that an older console doesn't take it for a swap.
	Plug   *config.Choice `json:"plug,omitempty"`
	Unplug *config.Choice `json:"unplug,omitempty"`
	Travel *Travel        `json:"travel,omitempty"`
}

// A Travel asks for one thing: a state saved to a file or loaded from one, or a rewind by some frames.
type Travel struct {
	Save   string `json:"save,omitempty"`
	Load   string `json:"load,omitempty"`
	Rewind int64  `json:"rewind,omitempty"`
}

type response struct {
	Status *shell.Status `json:"status,omitempty"`
	Pause  time.Duration `json:"pause,omitempty"`
	// Frames answers a Travel. An older console gives none.
	Frames *int64 `json:"frames,omitempty"`
	Error  string `json:"error,omitempty"`
}

// A Console is what the socket serves. Its functions are called from many goroutines.
type Console struct {
	Status func() *shell.Status
	// Swap also plugs, if the choice has a role.
	Swap   func(config.Choice) (time.Duration, error)
	Unplug func(domain, plugin string) (time.Duration, error)
	// Move gives the state's frame, or how many frames a rewind went back.
	Move func(Travel) (int64, error)
}

func socketPath(pid int) (string, error) {
	dir, err := userdir.Runtime()
	return filepath.Join(dir, strconv.Itoa(pid)+socketExtension), err
}

// Serve listens for this process, until stop is called.
func Serve(console Console) (stop func(), err error) {
	path, err := socketPath(os.Getpid())
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // a killed console may have had this pid
	listener, secret, err := listen(path)
	if err != nil {
		return nil, err
	}
	var answering sync.WaitGroup
	answering.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answering.Go(func() { console.answer(conn, secret) })
		}
	})
	return func() {
		_ = listener.Close()
		_ = os.Remove(path) // a Unix socket has gone already
		answering.Wait()
	}, nil
}

// patience is how long either end waits for what should come at once.
const patience = time.Second

func (c Console) answer(conn net.Conn, secret string) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	var asked request
	var answer response
	err := json.NewDecoder(io.LimitReader(conn, maxRequestSize)).Decode(&asked)
	if subtle.ConstantTimeCompare([]byte(asked.Secret), []byte(secret)) == 0 {
		return
	}
	if choice := cmp.Or(asked.Swap, asked.Plug); err == nil && choice != nil {
		answer.Pause, err = c.Swap(*choice)
	} else if err == nil && asked.Unplug != nil {
		answer.Pause, err = c.Unplug(asked.Unplug.Domain, asked.Unplug.Plugin)
	} else if err == nil && asked.Travel != nil {
		answer.Frames = new(int64)
		*answer.Frames, err = c.Move(*asked.Travel)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	answer.Status = c.Status()
	_ = json.NewEncoder(conn).Encode(answer) // the asker may have left
}

var errSilent = errors.New("didn't answer; it has ended, or is suspended")

func exchange(ctx context.Context, pid int, asked request) (answer response, err error) {
	path, err := socketPath(pid)
	if err != nil {
		return answer, err
	}
	conn, secret, err := dial(ctx, path)
	if isRefusal(err) && isOld(path) {
		_ = os.Remove(path) // a killed console left it
	}
	if err != nil {
		return answer, fmt.Errorf("no console is running with pid %d", pid)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	asked.Secret = secret
	if err = json.NewEncoder(conn).Encode(asked); err == nil {
		err = json.NewDecoder(conn).Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("console %d %w", pid, errSilent)
	}
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// isOld spares the socket of a console that has made it and is just about to listen.
func isOld(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > time.Minute
}

// List gives this user's running consoles, in order of pid. It calls passOver for each that doesn't answer.
func List(ctx context.Context, passOver func(error)) ([]*shell.Status, error) {
	dir, err := userdir.Runtime()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	consoles := []*shell.Status{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), socketExtension)); err == nil {
			if status, err := Status(ctx, pid); err == nil && status != nil {
				consoles = append(consoles, status)
			} else if errors.Is(err, errSilent) {
				passOver(err)
			}
		}
	}
	slices.SortFunc(consoles, func(a, b *shell.Status) int { return a.Pid - b.Pid })
	return consoles, err
}

// Status asks one console, and gives nil if it is still booting.
func Status(ctx context.Context, pid int) (*shell.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	answer, err := exchange(ctx, pid, request{})
	return answer.Status, err
}

// Swap has a console replace a plugin, or plug one in if the choice has a role. It tells how long the game paused.
func Swap(ctx context.Context, pid int, choice config.Choice) (time.Duration, error) {
	if choice.Role != "" {
		answer, err := change(ctx, pid, request{Plug: &choice})
		return answer.Pause, err
	}
	answer, err := change(ctx, pid, request{Swap: &choice})
	return answer.Pause, err
}

// Unplug has a console remove a filter or a mirror.
func Unplug(ctx context.Context, pid int, choice config.Choice) (time.Duration, error) {
	answer, err := change(ctx, pid, request{Unplug: &choice})
	return answer.Pause, err
}

// Move has a console carry out a Travel.
func Move(ctx context.Context, pid int, travel Travel) (int64, error) {
	answer, err := change(ctx, pid, request{Travel: &travel})
	if err != nil {
		return 0, err
	}
	if answer.Frames == nil {
		return 0, fmt.Errorf("console %d is too old for this", pid)
	}
	return *answer.Frames, nil
}

func change(ctx context.Context, pid int, asked request) (response, error) {
	// A suspended console would make the change whenever it woke, long after the user had given up.
	if _, err := Status(ctx, pid); err != nil {
		return response{}, err
	}
	return exchange(ctx, pid, asked)
}
