package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The kernel doesn't tell an ordinary user what Landlock refused, so a missing grant is read from the program's own
// complaint, as Go, Python, the shell and the usual libraries word it. A path has only characters that are safe to paste in a shell.
// They are compiled only when needed, since every plugin's start would pay for them.
const (
	pathComplaint = `(?i)(?:^|[ '"])(/[\pL\pN./_+@-]+)['"]?: permission denied|permission denied: '(/[\pL\pN./_+@-]+)'`
	nameComplaint = `"http(s?)://[^/:"]+(?::(\d+))?[^"]*": dial tcp: lookup ([\w.-]+)`
	portComplaint = `\b(dial|listen) tcp[46]? \S*:(\d+): \w+: (?:permission denied|operation not permitted)`
)

type complaints struct {
	path, port, name *regexp.Regexp
	devices          map[Kind]*regexp.Regexp
}

var knownComplaints = sync.OnceValue(func() complaints {
	compile := regexp.MustCompile
	return complaints{compile(pathComplaint), compile(portComplaint), compile(nameComplaint), map[Kind]*regexp.Regexp{
		Display:  regexp.MustCompile(`\b(WAYLAND_)?DISPLAY\b|(?i:no display|open (X )?display|/dev/dri/)`),
		Sound:    regexp.MustCompile(`(?i)\b(ALSA|pulseaudio|pipewire|(sound|audio) (device|server|card))\b|/dev/snd/`),
		Terminal: regexp.MustCompile(`there is no terminal`),
	}}
})

// Hint names the flag that would give a confined program what its words say that it lacks.
// It is empty unless they point to a grant that the program doesn't hold.
func (p *Process) Hint(domain string, words ...string) string {
	if !p.confined {
		return ""
	}
	for _, line := range slices.Backward(words) {
		if grant, found := p.program.missingGrant(line); found {
			return "It lacks a grant: if you trust it, pass --allow " + domain + "=" + grant.String()
		}
	}
	return ""
}

func (p *Program) missingGrant(line string) (Grant, bool) {
	known := knownComplaints()
	for _, kind := range []Kind{Display, Sound, Terminal} {
		if known.devices[kind].MatchString(line) {
			return Grant{Kind: kind}, !p.Has(kind)
		}
	}
	if match := known.name.FindStringSubmatch(line); match != nil {
		grant := Grant{Connect, strings.ToLower(match[3]) + ":" + cmp.Or(match[2], map[string]string{"": "80", "s": "443"}[match[1]])}
		return grant, isHost(grant.host()) && !slices.Contains(p.Grants, grant)
	}
	if match := known.port.FindStringSubmatch(line); match != nil {
		grant := Grant{Connect, match[2]}
		if match[1] == "listen" {
			grant.Kind = Listen
		}
		return grant, grant.port() != 0 && !slices.Contains(p.Grants, grant)
	}
	if match := known.path.FindStringSubmatch(line); match != nil {
		return p.missingPathGrant(filepath.Clean(cmp.Or(match[1], match[2])), strings.Contains(line, "create"))
	}
	return Grant{}, false
}

// missingPathGrant takes it that a file was to be read, unless it may be read already, or doesn't exist.
func (p *Program) missingPathGrant(path string, creating bool) (Grant, bool) {
	if _, err := os.Stat(path); os.IsNotExist(err) {
		path, creating = filepath.Dir(path), true
	}
	covers := func(kind Kind) bool {
		return slices.ContainsFunc(p.Grants, func(grant Grant) bool {
			folder, _ := filepath.Abs(grant.Value)
			rest, err := filepath.Rel(folder, path)
			return grant.Kind == kind && err == nil && filepath.IsLocal(rest)
		})
	}
	switch {
	case covers(Write) || !canRead(path): // then the sandbox isn't what refused
		return Grant{}, false
	case creating || covers(Read):
		return Grant{Write, path}, true
	}
	return Grant{Read, path}, true
}
