//go:build cgo && linux

// Package restart survives a crash in C, such as a graphics driver's, by executing the program again.
//
// The process keeps its id and its inherited descriptors. So until a plugin has answered the console,
// the console can't tell. That costs nothing when there is no crash, where a trial in a child would load the driver twice.
package restart

/*
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
enum { fatal_count = sizeof fatal / sizeof *fatal };
static struct sigaction usual[fatal_count];

// These are set only between arm and disarm. The first variable of the environment ends in two digits for the signal.
static char *program, **arguments, **environment, *digits;

static void execute_again(int number) {
	digits[0] = '0' + number / 10;
	digits[1] = '0' + number % 10;
	execve(program, arguments, environment);
	_exit(128 + number);
}

static void on_exit_call(void) {
	if (program) execute_again(0);
}

static void arm(char *path, char **args, char **env, int first_length) {
	program = path, arguments = args, environment = env, digits = env[0] + first_length - 2;
	struct sigaction action = {.sa_handler = execute_again, .sa_flags = SA_ONSTACK | SA_NODEFER};
	for (int i = 0; i < fatal_count; i++) sigaction(fatal[i], &action, &usual[i]);
	atexit(on_exit_call);
}

static void disarm(void) {
	for (int i = 0; i < fatal_count; i++) sigaction(fatal[i], &usual[i], NULL);
	program = NULL;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"unsafe"
)

// causeVariable tells the second run which signal ended the first, or 0 for a call to exit.
const causeVariable = "PROMETEU_RESTARTED_BY"

// Guard calls risky, and starts the program again if that crashes or exits. In that second run it
// doesn't call risky, and says how the first ended. Call it once, before the program has any effect.
func Guard(risky func() error) error {
	switch number, err := strconv.Atoi(os.Getenv(causeVariable)); {
	case err == nil && number == 0:
		return errors.New("its driver ended the process as it started")
	case err == nil:
		return fmt.Errorf("its driver crashed as it started (%v)", syscall.Signal(number))
	}
	program, err := os.Executable()
	if err != nil {
		return risky()
	}
	cause := causeVariable + "=00"
	C.arm(C.CString(program), cStrings(os.Args), cStrings(append([]string{cause}, os.Environ()...)), C.int(len(cause)))
	defer C.disarm()
	return risky()
}

// cStrings makes a list that ends in NULL, and is never freed.
func cStrings(texts []string) **C.char {
	list := (**C.char)(C.calloc(C.size_t(len(texts)+1), C.size_t(unsafe.Sizeof(uintptr(0)))))
	for i, text := range texts {
		unsafe.Slice(list, len(texts))[i] = C.CString(text)
	}
	return list
}
