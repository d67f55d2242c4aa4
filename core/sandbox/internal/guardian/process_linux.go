package guardian

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/tree"
)

// name is the guardian's argument 0. Its process name stays "exe", so that killing every "prometeu" spares it.
const name = "prometeu-guardian"

// Like the launcher, the guardian takes over before the costly packages have started.
func init() {
	if len(os.Args) != 1 || os.Args[0] != name {
		return
	}
	// What ends the core politely, such as a logout, is sent to the guardian as well.
	signal.Ignore(unix.SIGHUP, unix.SIGINT, unix.SIGTERM, unix.SIGPIPE)
	duties := map[string]bool{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		line := lines.Text()
		duty, _ := strconv.Unquote(line[1:]) // a torn last line is no duty
		if line[0] == '+' {
			duties[duty] = true
		} else {
			delete(duties, duty)
		}
	}
	// Processes go first, so that nothing writes in a folder that is being removed.
	perform(duties, "tree ", killTree)
	perform(duties, "terminal ", restoreTerminal)
	perform(duties, "folder ", removeFolder)
	os.Exit(0)
}

func perform(duties map[string]bool, word string, do func(details string)) {
	for duty := range duties {
		if details, found := strings.CutPrefix(duty, word); found {
			do(details)
		}
	}
}

func killTree(details string) {
	var family tree.Tree
	if _, err := fmt.Sscan(details, &family.Leader, &family.Mark); err == nil {
		family.Kill()
	}
}

// removeFolder tries for a second, since a killed process may be finishing one last write.
func removeFolder(dir string) {
	for attempt := 0; attempt < 100 && tree.RemoveFolder(dir) != nil; attempt++ {
		time.Sleep(10 * time.Millisecond)
	}
}

func restoreTerminal(details string) {
	var before, after []byte
	var reset string
	if _, err := fmt.Sscanf(details, "%x %x %q", &before, &after, &reset); err != nil {
		return
	}
	// If the modes are no longer the core's, a shell has set its own, which must stand.
	if modes, err := modesOf(os.Stdout); err == nil && string(modeBytes(modes)) == string(after) {
		copy(modeBytes(modes), before)
		_ = unix.IoctlSetTermios(1, unix.TCSETS, modes) // nobody is left to tell
	}
	_, _ = os.Stdout.WriteString(reset)
}

func modeBytes(modes *unix.Termios) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(modes)), unsafe.Sizeof(*modes))
}
