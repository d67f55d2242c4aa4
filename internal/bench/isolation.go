package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/vm"
	assetsplugin "github.com/prometeu-go/prometeu/plugins/assets"
	audioheadless "github.com/prometeu-go/prometeu/plugins/audio/headless"
	fsplugin "github.com/prometeu-go/prometeu/plugins/fs"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	systemplugin "github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// isolationSuite measures what a process per domain costs: headless frames through the real command,
// beside the same VM calling the same domain code directly. Both must end on the same picture.
func isolationSuite(s *session) error {
	sprites, _, err := spriteScene("10,000", 10_000).write(s)
	if err != nil {
		return err
	}
	results := newTable("An unpaced frame of", "Five confined processes", "One process", "Ratio", "Difference", "Target")
	for _, row := range []struct {
		name, project string
		frames        int
	}{{"the demo", "internal/games/demo", 50_000}, {"10,000 sprites", sprites, 4000}} {
		if !s.wants(row.name) {
			continue
		}
		isolated, direct, err := timeIsolation(s, row.project, row.frames)
		if err != nil {
			return fmt.Errorf("%s: %w", row.name, err)
		}
		ratio, difference := isolated.Seconds()/direct.Seconds(), isolated-direct
		change := "+" + duration(difference)
		if difference < 0 {
			change = "-" + duration(-difference)
		}
		results.add(row.name, duration(isolated), duration(direct), times(ratio), change,
			verdict("1.1x or +20 us", ratio <= 1.1 || difference <= 20*time.Microsecond))
	}
	results.print()
	return nil
}

// timeIsolation returns the time of a frame in each arrangement, leaving out the start and the first frame.
func timeIsolation(s *session, project string, frames int) (isolated, direct time.Duration, err error) {
	cartridge, screenshot := filepath.Join(s.scratch, "isolation"), filepath.Join(s.scratch, "screenshot.png")
	if _, _, err := s.fastest(func() *exec.Cmd { return s.prometeu("build", project, "-o", cartridge) }); err != nil {
		return 0, 0, err
	}
	run := func(frames int) (time.Duration, error) {
		best, _, err := s.fastest(func() *exec.Cmd {
			return s.prometeu("run", cartridge, "--headless", "--frames", strconv.Itoa(frames),
				"--screenshot", screenshot, "--data-dir", s.freshFolder())
		})
		return best, err
	}
	start, startErr := run(1)
	whole, wholeErr := run(1 + frames)
	expected, err := takeScreenshot(screenshot)
	if err := errors.Join(startErr, wholeErr, err); err != nil {
		return 0, 0, err
	}
	for attempt := range max(s.runs, 1) {
		took, last, err := playInOneProcess(cartridge, s.freshFolder(), frames)
		if err != nil {
			return 0, 0, err
		}
		if !bytes.Equal(last, expected.Bytes()) {
			return 0, 0, errors.New("one process ends on another picture than five")
		}
		if attempt == 0 || took < direct {
			direct = took
		}
	}
	return (whole - start) / time.Duration(frames), direct / time.Duration(frames), nil
}

// freshFolder is a place for saves that no earlier run has left any in.
func (s *session) freshFolder() string {
	return filepath.Join(s.scratch, "saves", strconv.FormatInt(time.Now().UnixNano(), 10))
}

// directHost is a console with no isolation: no messages, journal, checkpoints or checks of replies.
type directHost []plugin.Handler

func (h directHost) Commands(domain int, packed []byte) error {
	for command := h[domain].Command; len(packed) > 0; {
		call, args, rest := wire.NextCommand(packed)
		command(call, args)
		packed = rest
	}
	return nil
}

func (h directHost) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	return host.ThroughWindows(h[domain].Contract, call, args, func(args []wire.Value) ([]wire.Value, error) {
		return h[domain].Query(call, args), nil
	})
}

func (directHost) Poll() error { return nil }

// The places in a directHost.
const (
	gfxDomain = iota
	audioDomain
	assetsDomain
)

// playInOneProcess returns how long so many frames take after the first, and the last one's pixels.
func playInOneProcess(folder, saves string, frames int) (time.Duration, []byte, error) {
	cartridge, err := cart.Open(folder)
	if err = errors.Join(err, os.MkdirAll(saves, 0o700)); err != nil {
		return 0, nil, err
	}
	// Nobody plays, so the input's tables stay zero, and need only be long enough.
	config := vm.Config{Capabilities: cartridge.Manifest.Capabilities, Budget: vm.DefaultBudget,
		Registers: map[string]int{"system.frame": 1, "system.seed": 1, "input.pad": 256, "input.touch": 256}}
	var domains directHost
	for _, domain := range []struct {
		plugin.Plugin
		path string
	}{{gfxheadless.Plugin(), ""}, {audioheadless.Plugin(), ""}, {assetsplugin.Plugin(), filepath.Join(folder, cart.AssetsFile)},
		{fsplugin.Plugin(), saves}, {systemplugin.Plugin(), saves}} {
		handler, err := domain.Open(&plugin.Session{Path: domain.path, Console: "0", Log: hclog.NewNullLogger()})
		if err != nil {
			return 0, nil, err
		}
		domains, config.Contracts = append(domains, handler), append(config.Contracts, handler.Contract)
	}
	config.Host = domains
	if err := domains.preload(cartridge.Assets); err != nil {
		return 0, nil, err
	}
	machine, err := vm.Load(cartridge.Program, config)
	if err != nil {
		return 0, nil, err
	}
	defer machine.Close()

	var start time.Time
	var pixels []byte
	for frame := range int64(1 + frames) {
		if frame == 1 {
			start = time.Now()
		}
		machine.SetRegisters("system.frame", []int64{frame})
		if err := machine.Frame(); err != nil {
			return 0, nil, err
		}
		pixels = domains[gfxDomain].State.(gfx.Calls).Tick(frame, frame == int64(frames))
		domains[audioDomain].State.(audio.Calls).Tick(frame, false)
	}
	return time.Since(start), pixels, nil
}

// preload makes every image and sound resident.
func (h directHost) preload(packed []byte) error {
	for more := true; more; {
		more = h[assetsDomain].Query(assets.CallPreload, nil)[1].Bool()
	}
	reader, err := pack.Open(bytes.NewReader(packed), int64(len(packed)))
	for id := int64(1); err == nil && id <= reader.Len(); id++ {
		entry := reader.Entry(id)
		if domain, isHeld := map[pack.Kind]int{pack.Image: gfxDomain, pack.Sound: audioDomain}[entry.Kind]; isHeld {
			payload, readErr := reader.Payload(entry)
			err = errors.Join(readErr, h[domain].State.(plugin.AssetHolder).PutAsset(id, payload))
		}
	}
	return err
}
