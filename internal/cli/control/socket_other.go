//go:build !windows

package control

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"
)

// listen needs no secret, since only this user can reach the socket.
func listen(path string) (listener net.Listener, secret string, err error) {
	if listener, err = net.Listen("unix", path); err != nil {
		return nil, "", err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, "", errors.Join(err, listener.Close())
	}
	return listener, "", nil
}

func dial(ctx context.Context, path string) (conn net.Conn, secret string, err error) {
	conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
	return conn, "", err
}

func isRefusal(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }
