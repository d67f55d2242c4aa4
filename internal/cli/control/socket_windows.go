package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// listen takes a port on loopback, which any user can reach. So the file at path, which only
// this user can read, has the port and a secret that each request must carry.
func listen(path string) (listener net.Listener, secret string, err error) {
	if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, "", err
	}
	secret = rand.Text()
	if err := os.WriteFile(path, fmt.Appendf(nil, "%d %s", listener.Addr().(*net.TCPAddr).Port, secret), 0o600); err != nil {
		return nil, "", errors.Join(err, listener.Close())
	}
	return listener, secret, nil
}

func dial(ctx context.Context, path string) (conn net.Conn, secret string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	port, secret, _ := strings.Cut(string(text), " ")
	conn, err = new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", port))
	return conn, secret, err
}

func isRefusal(err error) bool { return errors.Is(err, windows.WSAECONNREFUSED) }
