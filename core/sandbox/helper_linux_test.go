package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/probe"
)

// roles are what this test binary does when it is started as a plugin or a core.
var roles = map[string]func(args []string) error{
	"probe":     func(args []string) error { return probe.Attempt(os.Stdout, args[0]) },
	"hog":       hog,
	"work":      work,
	"core":      actAsCore,
	"lone core": actAsLoneCore,

	"dial":              dialEach,
	"dial from a child": dialFromChild,
	"listen":            listenOnEach,
	"race":              race,
	"driver":            actAsDriver,
	"under a filter":    runUnderFilter,
	"time calls":        timeCalls,
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		if err := roles[os.Args[1]](os.Args[2:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func role(t testing.TB, args ...string) Program {
	self, err := os.Executable()
	check(t, err)
	return Program{Path: self, Args: args}
}

func shell(script string) Program { return Program{Path: "/bin/sh", Args: []string{"-c", script}} }

func grants(t testing.TB, texts ...string) (grants []Grant) {
	for _, text := range texts {
		grant, err := ParseGrant(text)
		check(t, err)
		grants = append(grants, grant)
	}
	return grants
}

func needSandbox(t testing.TB) Support {
	support := Available()
	if !support.Confines() {
		testenv.Missing(t, "Landlock ("+support.Reason+")")
	}
	return support
}

// onEachABI runs a test as this kernel is, and as the older ones that differ from each other.
func onEachABI(t *testing.T, test func(t *testing.T, abi int)) {
	newest := needSandbox(t).ABI
	for _, abi := range slices.Compact([]int{1, min(2, newest), min(3, newest), min(4, newest), min(6, newest), newest}) {
		t.Run("ABI "+strconv.Itoa(abi), func(t *testing.T) {
			t.Setenv(ABIVariable, strconv.Itoa(abi))
			test(t, abi)
		})
	}
}

type running struct {
	*Process
	dir    string
	output *bufio.Reader
}

func begin(t testing.TB, launch Launch) running {
	t.Helper()
	var err error
	launch.Dir, err = TempDir()
	check(t, err)
	t.Cleanup(func() { check(t, RemoveTempDir(launch.Dir)) })
	reader, writer, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { reader.Close() })
	defer writer.Close()
	check(t, reader.SetReadDeadline(time.Now().Add(time.Minute)))
	launch.Stdout, launch.Stderr = writer, writer
	process, err := Start(launch)
	check(t, err)
	t.Cleanup(process.Kill)
	return running{process, launch.Dir, bufio.NewReader(reader)}
}

// finish waits until the whole tree has let go of its output.
func (r running) finish(t testing.TB) string {
	t.Helper()
	output, err := io.ReadAll(r.output)
	if err != nil {
		t.Fatalf("%v, after:\n%s", err, output)
	}
	<-r.Done()
	return string(output)
}

func run(t testing.TB, program Program) string {
	t.Helper()
	return begin(t, Launch{Program: program}).finish(t)
}

func readLine(t testing.TB, lines *bufio.Reader) string {
	t.Helper()
	line, err := lines.ReadString('\n')
	check(t, err)
	return strings.TrimSpace(line)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	testenv.AwaitCondition(t, 30*time.Second, what, holds)
}

// isGone counts a zombie as gone: not every container has an init that reaps.
func isGone(pid string) bool {
	status, err := os.ReadFile("/proc/" + pid + "/status")
	return err != nil || strings.Contains(string(status), "State:\tZ")
}
