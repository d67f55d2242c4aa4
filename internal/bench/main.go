// Command bench measures Prometeu beside its peers, through the real command, and prints a table for each suite.
//
//	go run ./internal/bench [-bin DIR] [-runs N] [-only TEXT] [SUITE...]
//
// Run it from the top of the checkout. Each suite is a file here, and a line in suites.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
)

type suite struct {
	name  string
	about string
	run   func(*session) error
}

func suites() []suite {
	return []suite{
		{"logic", "Game logic, beside Lua 5.4 and LuaJIT", logicSuite},
		{"features", "Tasks, closures and vectors, beside LuaJIT", featuresSuite},
		{"games", "Programs in the style of games, half of them never tuned for, beside LuaJIT", gamesSuite},
		{"pauses", "The longest frame while a large heap is collected", pausesSuite},
		{"compile", "Large programs, from source to first frame", compileSuite},
		{"tools", "The language server, the formatter, the debugger and the profiler", toolsSuite},
		{"frames", "Whole frames in a window, beside LÖVE", framesSuite},
		{"sprites", "Blended, tinted, scaled and turned sprites, beside pixman and SDL2", spritesSuite},
		{"isolation", "Five processes, beside the same code in one", isolationSuite},
		{"calls", "Host calls, beside stock go-plugin gRPC", callsSuite},
		{"console", "Starting, and running at 60 Hz", consoleSuite},
		{"embed", "The embedding API", embedSuite},
		{"web", "Web bundles, in Chromium", webSuite},
		{"bundle", "Native bundles", bundleSuite},
		{"swap", "Swap and recovery, with 64 MiB of images resident", swapSuite},
		{"chains", "Filters, and plugging them in", chainsSuite},
		{"states", "Save states, rewinding and hot edits", statesSuite},
		{"sandbox", "What confinement adds", sandboxSuite},
		{"outputs", "The files that run writes", outputsSuite},
		{"imports", "Importing on every core, and again from the cache", importsSuite},
		{"files", "Building, importing, loading and reloading", filesSuite},
	}
}

func main() {
	if serveStockPlugin() {
		return
	}
	s := &session{}
	flag.StringVar(&s.binaries, "bin", "", "a `folder` with the commands already built")
	flag.IntVar(&s.runs, "runs", 3, "how many `times` to run each thing; the fastest counts")
	flag.StringVar(&s.only, "only", "", "measure only the rows whose name has this `text`")
	flag.Parse()
	if err := run(s, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(s *session, names []string) (err error) {
	chosen := suites()
	if len(names) > 0 {
		chosen = nil
	}
	for _, name := range names {
		index := slices.IndexFunc(suites(), func(candidate suite) bool { return candidate.name == name })
		if index < 0 {
			return unknownSuite(name)
		}
		chosen = append(chosen, suites()[index])
	}
	if s.scratch, err = os.MkdirTemp("", "prometeu-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	if err := s.build(); err != nil {
		return err
	}
	var failures []error
	for _, suite := range chosen {
		fmt.Printf("\n## %s: %s\n", suite.name, suite.about)
		if err := suite.run(s); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", suite.name, err))
		}
	}
	return errors.Join(failures...)
}

func unknownSuite(name string) error {
	var names []string
	for _, suite := range suites() {
		names = append(names, suite.name)
	}
	return fmt.Errorf("there is no suite %q; there are %v", name, names)
}
