// Package xvfb starts a private X server for a test or a benchmark, and looks at its screen.
//
// The server asks for an Xauthority cookie, as a real desktop does. It has no window manager,
// so a new window sits where it asks to, with no border. It ends with its last client, and
// the Server itself is one: even a test that is killed leaves no server behind.
package xvfb

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
)

// The size of the server's screen.
const (
	ScreenWidth  = 1600
	ScreenHeight = 1000
)

const cookieKind = "MIT-MAGIC-COOKIE-1"

// Server is a running Xvfb.
type Server struct {
	Display   string // for DISPLAY
	Authority string // for XAUTHORITY

	process *exec.Cmd
	client  *client
}

// New starts a server that ends with the test.
func New(t testing.TB) *Server {
	t.Helper()
	testenv.Need(t, "Xvfb", "xdotool")
	server, err := Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// Start starts a server on a free display, and keeps its Xauthority file in dir.
func Start(dir string) (*Server, error) {
	server := &Server{Authority: filepath.Join(dir, "Xauthority")}
	cookie := rand.Text()[:16]
	if err := os.WriteFile(server.Authority, authorityEntry(cookie), 0o600); err != nil {
		return nil, err
	}
	server.process = exec.Command("Xvfb", "-displayfd", "1", "-auth", server.Authority, "-nolisten", "tcp", "-terminate",
		"-screen", "0", fmt.Sprintf("%dx%dx24", ScreenWidth, ScreenHeight))
	var complaints bytes.Buffer
	server.process.Stderr = &complaints
	announcement, err := server.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.process.Start(); err != nil {
		return nil, err
	}
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err == nil {
		number = strings.TrimSpace(number)
		server.Display = ":" + number
		server.client, err = dial("/tmp/.X11-unix/X"+number, cookie)
	}
	if err != nil {
		server.Close()
		return nil, fmt.Errorf("starting Xvfb: %w\n%s", err, &complaints)
	}
	return server, nil
}

// authorityEntry is an Xauthority file whose cookie holds for any host and display.
func authorityEntry(cookie string) []byte {
	entry := []byte{0xFF, 0xFF}
	for _, field := range []string{"", "", cookieKind, cookie} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return entry
}

// Close ends the server. It may be called again.
func (s *Server) Close() {
	if s.client != nil {
		s.client.Close()
	}
	_ = s.process.Process.Signal(os.Interrupt) // Unlike a kill, this lets it remove its socket.
	_ = s.process.Wait()
}

// Env is the variables that lead a program to this server.
func (s *Server) Env() []string {
	return []string{"DISPLAY=" + s.Display, "XAUTHORITY=" + s.Authority}
}

// Xdotool runs xdotool on this server, and returns what it printed, trimmed.
func (s *Server) Xdotool(args ...string) (string, error) {
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), s.Env()...)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("xdotool %s: %w: %s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// Window is a window that shows on the screen.
type Window struct {
	ID     uint32
	Bounds image.Rectangle
}

// Windows lists the top-level windows that show, the lowest first.
func (s *Server) Windows() ([]Window, error) { return s.client.windows() }

// Grab copies a part of the screen into an image whose bounds begin at (0, 0).
func (s *Server) Grab(part image.Rectangle) (*image.RGBA, error) { return s.client.grab(part) }

// AskToClose does what a window manager does when the user clicks a window's close button.
func (s *Server) AskToClose(window Window) error { return s.client.askToClose(window.ID) }

// IconColors gives the pixels of the first size of a window's icon, if it has one.
func (s *Server) IconColors(window Window) (colors []color.NRGBA) {
	icon := s.client.property(window.ID, "_NET_WM_ICON")
	if len(icon) == 0 {
		return nil
	}
	for pixel := range slices.Chunk(icon[8:][:4*order.Uint32(icon)*order.Uint32(icon[4:])], 4) {
		colors = append(colors, color.NRGBA{R: pixel[2], G: pixel[1], B: pixel[0], A: pixel[3]})
	}
	return colors
}

// OnlyWindow is the one window that shows, with its pixels.
func (s *Server) OnlyWindow() (Window, *image.RGBA, error) {
	windows, err := s.Windows()
	if err != nil {
		return Window{}, nil, err
	}
	if len(windows) != 1 {
		return Window{}, nil, fmt.Errorf("%d windows show, not 1", len(windows))
	}
	pixels, err := s.Grab(windows[0].Bounds)
	return windows[0], pixels, err
}

// Root is the id of the window behind all others. To focus it is to take the focus from them.
func (s *Server) Root() uint32 { return s.client.root }

// Signal sends a signal to the server, such as one that freezes it.
func (s *Server) Signal(signal os.Signal) error { return s.process.Process.Signal(signal) }
