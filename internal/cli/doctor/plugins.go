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
func examineDomain(
	ctx context.Context, settings *config.Config, domain string, support sandbox.Support,
) (findings []Finding, served bool) {
	candidates, err := settings.Candidates(domain)
	if err != nil {
		return []Finding{{Subject: domain, Summary: err.Error(), Fix: fixFor(process.Plugin{}, err)}}, false
	}
	for _, plugin := range candidates {
		finding, serves := examinePlugin(ctx, domain, plugin, support)
		findings, served = append(findings, finding), served || serves
	}
	return findings, served
}

func examinePlugin(ctx context.Context, domain string, plugin process.Plugin, support sandbox.Support) (finding Finding, serves bool) {
	finding.Subject = domain + " " + plugin.Name
	warnings, err := try(ctx, domain, plugin)
	// Only the console's own plugins are trusted with a second try outside.
	worksUnconfined := func() bool {
		if !plugin.Builtin || plugin.Unconfined || !support.Confines() {
			return false
		}
		outside := plugin
		outside.Unconfined = true
		warnings, err := try(ctx, domain, outside)
		return err == nil && len(warnings) == 0
	}
	if finding.Works = err == nil; finding.Works {
		finding.Summary, finding.Notes = describePolicy(domain, plugin, support)
		finding.Notes = append(finding.Notes, warnings...)
	} else {
		finding.Summary, finding.Notes = describeFailure(err)
		finding.Fix = fixFor(plugin, err)
	}
	if (err != nil || len(warnings) > 0) && worksUnconfined() {
		finding.Fix = sandboxFix(domain, plugin)
	}
	_, silent := errors.AsType[*silence](err)
	return finding, err == nil || silent
}

// silence is the complaint of a plugin that serves the game but can't reach its speaker.
type silence struct{ details []string }

func (*silence) Error() string { return "no sound device opens, so games run in silence" }

// try starts a plugin and lets it open what it needs. It shows no window and leaves the terminal alone.
func try(ctx context.Context, domain string, plugin process.Plugin) (warnings []string, err error) {
	var said remarks
	log := hclog.NewInterceptLogger(&hclog.LoggerOptions{Level: hclog.Debug, Output: io.Discard})
	log.RegisterSink(&said)
	site := host.Site{Contract: contract.Builtin(domain), Console: "0", Log: log}
	if site.Contract.Path == string(sandbox.Write) {
		dir, err := sandbox.TempDir()
		if err != nil {
			return nil, err
		}
		defer sandbox.RemoveTempDir(dir)
		site.Path = dir
	}
	process, err := process.Launch(ctx, plugin, site)
	if err != nil {
		return nil, err
	}
	// A speaker is opened only on activation, and its absence is only a warning.
	plays := plugin.Has(sandbox.Sound)
	if err = process.Greet(); err == nil && plays {
		_, err = process.Do(&wire.Request{Op: wire.OpActivate})
	}
	if err != nil {
		return nil, process.Fail(err)
	}
	process.Close()
	if plays && len(said.warnings) > 0 {
		return nil, &silence{said.afterWarning}
	}
	return said.warnings, nil
}

// remarks listens to a plugin's log. The logger calls it under a lock.
type remarks struct {
	warnings, afterWarning []string
}

func (r *remarks) Accept(_ string, level hclog.Level, message string, _ ...any) {
	if len(r.warnings) > 0 && len(r.afterWarning) < 3 {
		r.afterWarning = append(r.afterWarning, message)
	}
	if level >= hclog.Warn {
		r.warnings = append(r.warnings, message)
	}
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

func fixFor(plugin process.Plugin, err error) string {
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
	case ran:
		return failure.Hint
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
	return "it works unconfined, so its driver keeps something in an unusual place; grant that with --allow " +
		domain + "=read:PATH or write:PATH"
}
