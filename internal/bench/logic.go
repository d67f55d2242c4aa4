package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// logicSuite runs each program of bench/logic as PBS and as Lua. A time is the whole command's, from start to
// exit: for Prometeu that includes compiling the source and starting five confined plugins.
func logicSuite(s *session) error {
	sources, err := filepath.Glob("internal/bench/logic/*.pbs")
	if err != nil || len(sources) == 0 {
		return fmt.Errorf("no programs in bench/logic: %w", os.ErrNotExist)
	}
	results := newTable("Program", "Prometeu", "Lua 5.4", "LuaJIT", "Beside Lua 5.4", "Beside LuaJIT")
	var besideLua, besideJIT []float64
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".pbs")
		if !s.wants(name) {
			continue
		}
		took, err := timeLogic(s, source, "1", "lua5.4", "luajit")
		if err != nil {
			return err
		}
		lua, jit := took[1].Seconds()/took[0].Seconds(), took[2].Seconds()/took[0].Seconds()
		besideLua, besideJIT = append(besideLua, lua), append(besideJIT, jit)
		results.add(name, duration(took[0]), duration(took[1]), duration(took[2]), times(lua), times(jit))
	}
	if len(besideLua) == 0 {
		return nil
	}
	lua, jit, worst := geometricMean(besideLua), geometricMean(besideJIT), slices.Min(besideLua)
	results.add("geometric mean", "", "", "", times(lua)+" ("+verdict("8x", lua >= 8)+")", times(jit)+" ("+verdict("1x", jit >= 1)+")")
	results.add("worst", "", "", "", times(worst)+" ("+verdict("2x", worst >= 2)+")", times(slices.Min(besideJIT)))
	results.print()
	return nil
}

// timeLogic returns the times of Prometeu and of each Lua, which must all print the same.
func timeLogic(s *session, source, frames string, luas ...string) (took []time.Duration, err error) {
	script := strings.TrimSuffix(source, ".pbs") + ".lua"
	var expected string
	commands := []func() *exec.Cmd{func() *exec.Cmd { return s.prometeu("run", "--headless", "--frames", frames, source) }}
	for _, lua := range luas {
		commands = append(commands, func() *exec.Cmd { return exec.Command(lua, script) })
	}
	for index, command := range commands {
		best, output, err := s.fastest(command)
		if err != nil {
			return nil, err
		}
		if index == 0 {
			expected = output
		}
		if output != expected || output == "" {
			return nil, fmt.Errorf("%s prints %q, but %s prints %q", source, expected, command(), output)
		}
		took = append(took, best)
	}
	return took, nil
}
