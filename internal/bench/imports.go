package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"
)

// importsSuite times check, which imports and compiles, with an empty cache and with a full one.
func importsSuite(s *session) error {
	const target = 200 * time.Millisecond
	results := newTable("Sprites of 64 x 64", "One core", fmt.Sprint(runtime.NumCPU(), " cores"), "Gain", "Checked again", "Built again", "Target")
	for _, count := range []int{200, 2000} {
		project, err := s.writeProject(fmt.Sprint("imports", count), manySprites(count))
		if err != nil {
			return err
		}
		run := func(cores int, isCold bool, args ...string) (time.Duration, error) {
			cache := filepath.Join(s.scratch, "imports-cache")
			took, _, err := s.fastest(func() *exec.Cmd {
				if isCold {
					_ = os.RemoveAll(cache)
				}
				cmd := s.prometeu(args...)
				cmd.Env = append(cmd.Environ(), "XDG_CACHE_HOME="+cache, "GOMAXPROCS="+strconv.Itoa(cores))
				return cmd
			})
			return took, err
		}
		alone, aloneErr := run(1, true, "check", project)
		together, togetherErr := run(runtime.NumCPU(), true, "check", project)
		checked, checkedErr := run(runtime.NumCPU(), false, "check", project)
		again, againErr := run(runtime.NumCPU(), false, "build", project, "-o", filepath.Join(project, "out"))
		if err := errors.Join(aloneErr, togetherErr, checkedErr, againErr); err != nil {
			return err
		}
		results.add(strconv.Itoa(count), duration(alone), duration(together), times(alone.Seconds()/together.Seconds()),
			duration(checked), duration(again), verdict(duration(target), again < target))
	}
	results.print()
	return nil
}
