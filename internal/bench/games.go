package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gamesSuite times programs in the style of games, as logicSuite does. The VM and the library may be profiled on
// those in games/tuned, and never on those in games/held, which show what a program that nobody tuned for gets.
func gamesSuite(s *session) error {
	results := newTable("Half", "Program", "Prometeu", "LuaJIT", "Beside LuaJIT")
	for _, half := range []string{"tuned", "held"} {
		sources, err := filepath.Glob("internal/bench/games/" + half + "/*.pbs")
		if err != nil || len(sources) == 0 {
			return fmt.Errorf("no programs in bench/games/%s: %w", half, os.ErrNotExist)
		}
		var ratios []float64
		for _, source := range sources {
			name, frames := strings.TrimSuffix(filepath.Base(source), ".pbs"), "1"
			if !s.wants(name) {
				continue
			}
			if name == "guards" {
				frames = "2001"
			}
			took, err := timeLogic(s, source, frames, "luajit")
			if err != nil {
				return err
			}
			ratio := took[1].Seconds() / took[0].Seconds()
			ratios = append(ratios, ratio)
			results.add(half, name, duration(took[0]), duration(took[1]), times(ratio))
		}
		if len(ratios) > 0 {
			mean, worst := geometricMean(ratios), slices.Min(ratios)
			results.add(half, "geometric mean", "", "", times(mean)+" ("+verdict("2x", mean >= 2)+")")
			results.add(half, "worst", "", "", times(worst)+" ("+verdict("1x", worst >= 1)+")")
		}
	}
	results.print()
	return nil
}
