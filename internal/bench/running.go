package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/shell"
)

// A running is a console that is measured while it plays.
type running struct {
	session *session
	cmd     *exec.Cmd
	stderr  bytes.Buffer
	// lines gives the time at which each line was printed.
	lines chan time.Time
}

func (s *session) start(cmd *exec.Cmd) (*running, error) {
	r := &running{session: s, cmd: cmd, lines: make(chan time.Time, 1<<20)}
	cmd.Stderr = &r.stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	go func() {
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			r.lines <- time.Now()
		}
		close(r.lines)
	}()
	return r, cmd.Start()
}

// stop interrupts the console, and gives what it wrote to standard error.
func (r *running) stop() string {
	_ = r.cmd.Process.Signal(os.Interrupt)
	for range r.lines {
	}
	_ = r.cmd.Wait()
	return r.stderr.String()
}

// longestGap watches the printed lines from now until so many more have come.
func (r *running) longestGap(action func() error, count int) (longest time.Duration, err error) {
	for len(r.lines) > 0 {
		<-r.lines
	}
	last := time.Now()
	if err := action(); err != nil {
		return 0, err
	}
	for range count + len(r.lines) {
		next, open := <-r.lines
		if !open {
			return 0, errors.New("the console ended: " + r.stop())
		}
		longest, last = max(longest, next.Sub(last)), next
	}
	return longest, nil
}

func (r *running) pluginPid(domain string) (int, error) {
	output, err := r.session.prometeu("ps", "--json").Output()
	var consoles []shell.Status
	if err = errors.Join(err, json.Unmarshal(output, &consoles)); err != nil {
		return 0, err
	}
	for _, console := range consoles {
		for _, d := range console.Domains {
			if console.Pid == r.cmd.Process.Pid && d.Domain == domain && d.Pid != 0 {
				return d.Pid, nil
			}
		}
	}
	return 0, fmt.Errorf("ps shows no %s plugin", domain)
}

// usage adds up the processor time and the proportional memory of the console and all its children.
func (r *running) usage() (busy time.Duration, memoryKiB int64) {
	pids := []string{strconv.Itoa(r.cmd.Process.Pid)}
	for i := 0; i < len(pids); i++ {
		tasks, _ := filepath.Glob("/proc/" + pids[i] + "/task/*")
		for _, task := range tasks {
			children, _ := os.ReadFile(task + "/children")
			pids = append(pids, strings.Fields(string(children))...)
			busy += time.Duration(numberAfter(task+"/schedstat", ""))
		}
		memoryKiB += numberAfter("/proc/"+pids[i]+"/smaps_rollup", "\nPss:")
	}
	return busy, memoryKiB
}

func numberAfter(path, label string) (number int64) {
	text, _ := os.ReadFile(path)
	_, after, _ := strings.Cut(string(text), label)
	_, _ = fmt.Sscan(after, &number)
	return number
}

func percentile(samples []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(samples))[(len(samples)*percent+99)/100-1]
}
