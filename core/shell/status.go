package shell

import (
	"cmp"
	"os"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
)

// A Status is a running console, as ps shows it.
type Status struct {
	Pid     int            `json:"pid"`
	Title   string         `json:"title"`
	Frame   int64          `json:"frame"`
	Domains []DomainStatus `json:"domains"`
}

// A DomainStatus is one plugin of a running console. Its Pid is 0 while it has no process.
type DomainStatus struct {
	Domain string `json:"domain"`
	// Role is "main" for the plugin that was chosen for the domain, and otherwise "filter", "mirror" or "renderer".
	Role     string   `json:"role"`
	Plugin   string   `json:"plugin"`
	Pid      int      `json:"pid"`
	Confined bool     `json:"confined"`
	Grants   []string `json:"grants,omitempty"`
	Restarts int      `json:"restarts"`
}

// Status gives the console's state, or nil until it has booted. Any goroutine may call it.
func (s *Shell) Status() *Status {
	published := s.remote.status.Load()
	if published == nil {
		return nil
	}
	status := *published
	status.Frame = s.remote.frame.Load()
	return &status
}

// publishStatus lists each domain's chosen plugin, and then each chain in the order that frames pass through it.
func (s *Shell) publishStatus() {
	if !s.session.IsLoaded() {
		return
	}
	var rows []*host.Domain
	for _, d := range s.session.Host.Domains {
		if !d.HasStandIn() {
			rows = append(rows, d.Device())
		}
	}
	for _, output := range []*session.Output{s.session.Picture, s.session.Sound} {
		if output.Role == host.Renderer {
			rows = append(rows, output.Domain)
		}
		rows = append(rows, output.Stages()...)
	}
	status := &Status{Pid: os.Getpid(), Title: s.game.cartridge.Manifest.Title}
	for _, d := range rows {
		plugin := d.Plugin()
		row := DomainStatus{Domain: d.Name(), Role: cmp.Or(string(d.Role), "main"), Plugin: plugin.Name, Grants: plugin.Grants, Restarts: d.Restarts}
		if endpoint := d.Endpoint(); endpoint != nil {
			row.Pid, row.Confined = endpoint.Info().Pid, endpoint.Info().Confined
		}
		status.Domains = append(status.Domains, row)
	}
	s.remote.status.Store(status)
}
