package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// examineDomain tries each of a domain's candidates, and reports whether any serves.
func examineDomain(ctx context.Context, settings *config.Config, domain string, support sandbox.Support) (findings []Finding, served bool) {
	candidates, err := settings.Candidates(domain)
	if err != nil {
		return []Finding{{Subject: domain, Summary: err.Error(), Fix: fixFor(domain, process.Plugin{}, err)}}, false
	}
	for _, plugin := range candidates {
		finding := Finding{Subject: domain + " " + plugin.Name}
		err := try(ctx, domain, plugin)
		if finding.Works = err == nil; finding.Works {
			finding.Summary, finding.Notes = describePolicy(domain, plugin, support)
		} else {
			finding.Summary, finding.Notes = describeFailure(err)
			finding.Fix = fixFor(domain, plugin, err)
			// Only the console's own plugins are trusted with a second try outside.
			if plugin.Builtin && !plugin.Unconfined && support.Confines() {
				if plugin.Unconfined = true; try(ctx, domain, plugin) == nil {
					finding.Fix = sandboxFix(domain, plugin)
				}
			}
		}
		_, silent := errors.AsType[*silence](err)
		findings, served = append(findings, finding), served || err == nil || silent
	}
	return findings, served
}

// silence is the complaint of a plugin that serves the game but can't reach its speaker.
type silence struct{ details []string }

func (*silence) Error() string { return "no sound device opens, so games run in silence" }

// try starts a plugin and lets it open what it needs. It shows no window and leaves the terminal alone.
func try(ctx context.Context, domain string, plugin process.Plugin) error {
	var said remarks
	log := hclog.NewInterceptLogger(&hclog.LoggerOptions{Level: hclog.Debug, Output: io.Discard})
	log.RegisterSink(&said)
	site := host.Site{Contract: contract.Builtin(domain), Console: "0", Log: log}
	if site.Contract.Path == string(sandbox.Write) {
		dir, err := sandbox.TempDir()
		if err != nil {
			return err
		}
		defer sandbox.RemoveTempDir(dir)
		site.Path = dir
	}
	process, err := process.Launch(ctx, plugin, site)
	if err != nil {
		return err
	}
	// A speaker is opened only on activation, and its absence is only a warning.
	plays := plugin.Has(sandbox.Sound)
	if err = process.Greet(); err == nil && plays {
		_, err = process.Do(&wire.Request{Op: wire.OpActivate})
	}
	if err != nil {
		return process.Fail(err)
	}
	process.Close()
	if plays && said.warned {
		return &silence{said.afterWarning}
	}
	return nil
}

// remarks listens to a plugin's log. The logger calls it under a lock.
type remarks struct {
	warned       bool
	afterWarning []string
}

func (r *remarks) Accept(_ string, level hclog.Level, message string, _ ...any) {
	if r.warned && len(r.afterWarning) < 3 {
		r.afterWarning = append(r.afterWarning, message)
	}
	r.warned = r.warned || level >= hclog.Warn
}

func describePolicy(domain string, plugin process.Plugin, support sandbox.Support) (summary string, notes []string) {
	if plugin.Unconfined || !support.Confines() || plugin.Attach != "" {
		return "not confined", nil
	}
	var granted []string
	if own := map[string]string{"assets": "the game's assets", "fs": "the game's saves", "system": "the library"}[domain]; own != "" {
		granted = append(granted, own)
	}
	notes = []string{"at most " + plugin.Limits.InForce().String()}
	for _, grant := range plugin.Grants {
		granted = append(granted, grant.String())
	}
	if len(granted) == 0 {
		return "confined to its scratch folder", notes
	}
	return "confined to its scratch folder and " + strings.Join(granted, ", "), notes
}

func describeFailure(err error) (summary string, notes []string) {
	if silent, is := errors.AsType[*silence](err); is {
		return silent.Error(), silent.details
	}
	if failure, is := errors.AsType[*fault.Fault](err); is {
		return failure.Message, failure.Stderr[:min(len(failure.Stderr), 3)]
	}
	return err.Error(), nil
}

func fixFor(domain string, plugin process.Plugin, err error) string {
	failure, ran := errors.AsType[*fault.Fault](err)
	switch {
	case errors.Is(err, config.ErrNotBuilt):
		return "in the console's source folder, run ./task install; it gets the C libraries and builds the plugin"
	case ran && strings.Contains(strings.Join(failure.Stderr, "\n"), "error while loading shared libraries"):
		return "install that library; on Debian and Ubuntu, libgl1 and libx11-6 give a window, and libasound2 sound"
	case plugin.Has(sandbox.Display) && runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "":
		return "run in a desktop session, where DISPLAY is set; under Wayland, install Xwayland"
	case plugin.Has(sandbox.Display):
		return "see that other windows open on this display, and that it has OpenGL; Debian's driver package is libgl1-mesa-dri"
	case plugin.Has(sandbox.Terminal):
		return "run in a terminal"
	case plugin.Has(sandbox.Sound):
		return "start PipeWire or PulseAudio, and install pipewire-alsa or libasound2-plugins; without either, join the audio group"
	case ran && failure.Confined:
		return sandbox.Hint(domain)
	}
	return ""
}

// sandboxFix is for a plugin that works only unconfined.
func sandboxFix(domain string, plugin process.Plugin) string {
	host, screen, _ := strings.Cut(os.Getenv("DISPLAY"), ":")
	number, err := strconv.Atoi(strings.Split(screen, ".")[0])
	if plugin.Has(sandbox.Display) && err == nil && host != "" && host != "unix" {
		const firstX11Port = 6000
		return fmt.Sprintf("this display is reached over TCP; pass --allow %s=connect:%d", domain, firstX11Port+number)
	}
	return fmt.Sprintf("it works unconfined, so its driver keeps something in an unusual place; grant that with --allow %s=read:PATH or write:PATH", domain)
}
