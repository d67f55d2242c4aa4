package sandbox

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
)

// Kind is a sort of access.
type Kind string

// The kinds of grant.
const (
	Display  Kind = "display"  // the window system, the GPU and gamepads
	Terminal Kind = "terminal" // pipes to the terminal, which the core provides
	Sound    Kind = "sound"    // the sound server or card
	Read     Kind = "read"     // a file or folder, whose programs may be run
	Write    Kind = "write"    // a file or folder, to read and change; a missing folder is made
	Listen   Kind = "listen"   // a TCP port
	Connect  Kind = "connect"  // a TCP port, on one host or on any
	Env      Kind = "env"      // one of the core's environment variables
)

// GrantForms lists the grants for messages and help.
const GrantForms = "display, terminal, sound, read:PATH, write:PATH, listen:PORT, connect:HOST:PORT, connect:PORT or env:NAME"

// Grant is one thing that a program may reach. Files hold it only as text.
type Grant struct {
	Kind  Kind   `toml:"-"`
	Value string `toml:"-"` // the path, port or name
}

// ParseGrant reads a grant as users write it, such as "sound" or "read:/srv/shaders".
func ParseGrant(text string) (Grant, error) {
	kind, value, hasValue := strings.Cut(text, ":")
	grant := Grant{Kind(kind), value}
	var problem string
	switch grant.Kind {
	case Display, Terminal, Sound:
		if hasValue {
			problem = kind + " takes no value"
		}
	case Read, Write:
		if value == "" {
			problem = "it needs a path, as in " + kind + ":PATH"
		}
	case Listen, Connect:
		if grant.port() == 0 {
			problem = "it needs a port from 1 to 65535, as in " + kind + ":8080"
		} else if strings.Contains(value, ":") && (grant.Kind == Listen || !isHost(grant.host())) {
			problem = "only connect takes a host, which is a name or an address, as in connect:scores.example:443"
		}
	case Env:
		if value == "" || strings.ContainsAny(value, "= \x00") {
			problem = "it needs a variable's name, as in env:NAME"
		}
	default:
		problem = "a grant is " + GrantForms
	}
	if problem != "" {
		return Grant{}, fmt.Errorf("bad grant %q: %s", text, problem)
	}
	return grant, nil
}

func (g Grant) port() uint16 {
	port, err := strconv.ParseUint(g.Value[strings.LastIndex(g.Value, ":")+1:], 10, 16)
	if err != nil {
		return 0
	}
	return uint16(port)
}

// host is empty unless the grant is to connect to one.
func (g Grant) host() string {
	if host, _, err := net.SplitHostPort(g.Value); err == nil && g.Kind == Connect {
		return strings.ToLower(host)
	}
	return ""
}

func isHost(text string) bool {
	const longestName = 253
	return net.ParseIP(text) != nil || text != "" && len(text) <= longestName && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// IsPath reports whether the grant's value is a path.
func (g Grant) IsPath() bool { return g.Kind == Read || g.Kind == Write }

func (g Grant) String() string {
	if g.Value == "" {
		return string(g.Kind)
	}
	return string(g.Kind) + ":" + g.Value
}

// Meaning says what the grant lets a program do, for somebody who is asked to give it.
func (g Grant) Meaning() string {
	switch g.Kind {
	case Display:
		return "open windows, and use the GPU and gamepads; under X11, also watch the screen and the keyboard, and type into other windows"
	case Terminal:
		return "draw on this terminal, and read what is typed in it"
	case Sound:
		return "play sound, and record from the microphone"
	case Read:
		return "read all that is in " + g.Value
	case Write:
		return "read, change and delete all that is in " + g.Value
	case Listen:
		return "take connections from any machine on TCP port " + g.Value
	case Connect:
		if g.host() != "" {
			return fmt.Sprintf("connect to %s, and no other machine, on TCP port %d", g.host(), g.port())
		}
		return "connect to any machine on TCP port " + g.Value
	}
	return "read your environment variable " + g.Value
}

// MarshalText writes the form that ParseGrant reads.
func (g Grant) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText is ParseGrant for JSON and TOML.
func (g *Grant) UnmarshalText(text []byte) (err error) {
	*g, err = ParseGrant(string(text))
	return err
}

// Has reports whether the program holds a grant of this kind.
func (p *Program) Has(kind Kind) bool {
	return slices.ContainsFunc(p.Grants, func(grant Grant) bool { return grant.Kind == kind })
}
