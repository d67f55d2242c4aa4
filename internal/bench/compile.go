package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed compile/flock.pbs
var flockSource string

// compileSuite times large programs from source to the end of their first frame. Every line of them is reachable,
// and each run has an empty cache.
func compileSuite(s *session) error {
	results := newTable("Program", "Lines", "check", "Source to first frame", "Target")
	var baseline time.Duration
	for _, row := range []struct {
		name  string
		files func() (files map[string]string, printed string)
	}{
		{"20 modules", func() (map[string]string, string) { return flocks(20) }},
		{"200 modules", func() (map[string]string, string) { return flocks(200) }},
		{"100,000 ints in a literal", func() (map[string]string, string) { return longLiteral("%d") }},
		{"100,000 structs in a literal", func() (map[string]string, string) { return longLiteral(`new Spot(%d, "spot %[1]d")`) }},
	} {
		if !s.wants(row.name) {
			continue
		}
		files, want := row.files()
		lines, checked, played, err := timeProject(s, row.name, files, want)
		if err != nil {
			return fmt.Errorf("%s: %w", row.name, err)
		}
		target := ""
		if row.name == "20 modules" {
			baseline, target = played, verdict("1 s", played < time.Second)
		} else if growth := played.Seconds() / baseline.Seconds(); row.name == "200 modules" && baseline > 0 {
			target = verdict(times(growth)+" the time, of 12x", growth <= 12)
		}
		results.add(row.name, strconv.Itoa(lines), duration(checked), duration(played), target)
	}
	results.print()
	return nil
}

func timeProject(s *session, name string, files map[string]string, want string) (lines int, checked, played time.Duration, err error) {
	files["prometeu.json"] = `{"name": "large"}`
	for path, text := range files {
		_, writeErr := s.writeFile(filepath.Join(name, path), []byte(text))
		lines, err = lines+strings.Count(text, "\n"), errors.Join(err, writeErr)
	}
	project, runs := filepath.Join(s.scratch, name), 0
	checked, _, checkErr := s.fastest(func() *exec.Cmd { return s.prometeu("check", project) })
	played, printed, runErr := s.fastest(func() *exec.Cmd {
		cmd := s.prometeu("run", project, "--headless", "--frames", "1")
		runs++
		cmd.Env = append(cmd.Env, fmt.Sprintf("XDG_CACHE_HOME=%s/cache%d", project, runs))
		return cmd
	})
	if err = errors.Join(err, checkErr, runErr); err == nil && printed != want+"\n" {
		err = fmt.Errorf("it printed %q, not %s", printed, want)
	}
	return lines, checked, played, err
}

// flocks makes a game of modules that have ten files of 100 lines each.
func flocks(modules int) (files map[string]string, printed string) {
	const filesEach, birdsEach = 10, 3
	files = map[string]string{}
	var imports, calls strings.Builder
	for number := range modules * filesEach {
		folder := fmt.Sprintf("part%d", number/filesEach)
		files[fmt.Sprintf("src/%s/flock%d.pbs", folder, number)] = strings.ReplaceAll(flockSource, "999", strconv.Itoa(number))
		files["src/"+folder+"/mod.barrel"] += fmt.Sprintf("pub fn step%d;\n", number)
		fmt.Fprintf(&imports, "import { step%d } from @app:%s;\n", number, folder)
		fmt.Fprintf(&calls, "    birds += step%d();\n", number)
	}
	files["src/main.pbs"] = imports.String() + printingFrame("let birds = 0;\n"+calls.String(), "birds")
	return files, strconv.Itoa(modules * filesEach * birdsEach)
}

func longLiteral(element string) (files map[string]string, printed string) {
	const length = 100_000
	var elements strings.Builder
	for i := range length {
		fmt.Fprintf(&elements, element+",\n", i)
	}
	source := "declare struct Spot(x: int, name: str);\n" + printingFrame("let items = [\n"+elements.String()+"];\n", "items.len()")
	return map[string]string{"src/main.pbs": source}, strconv.Itoa(length)
}

func printingFrame(statements, value string) string {
	return "import { Log } from @sdk:log;\n[Frame]\nfn frame() {\n" + statements + "Log.print(" + value + " as str);\n}\n"
}
