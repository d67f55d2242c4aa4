package stdio

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// Only Attach sets it.
var unseen bool

// IsUnseen reports that nobody can read standard error, as after a double click.
func IsUnseen() bool { return unseen }

// Attach joins the console of the parent process, if there is one, and prints there whatever wasn't redirected.
// Joining drops Go's own handler of Ctrl-C, so onInterrupt is called in its place.
func Attach(onInterrupt func()) {
	const parentProcess = ^uint32(0)
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	hasOutput, hasErrors := isOpen(os.Stdout), isOpen(os.Stderr)
	device := os.DevNull
	if attached, _, _ := kernel.NewProc("AttachConsole").Call(uintptr(parentProcess)); attached != 0 {
		device = "CONOUT$"
		handler := windows.NewCallback(func(event uintptr) (handled uintptr) {
			onInterrupt()
			if event != windows.CTRL_C_EVENT && event != windows.CTRL_BREAK_EVENT {
				select {} // The console is closing, and Windows ends the process as soon as this returns.
			}
			return 1
		})
		_, _, _ = kernel.NewProc("SetConsoleCtrlHandler").Call(handler, 1) // without it, Ctrl-C is only less graceful
	}
	unseen = !hasErrors && device == os.DevNull
	file, err := os.OpenFile(device, os.O_RDWR, 0)
	if err == nil && !hasOutput {
		os.Stdout = file
	}
	if err == nil && !hasErrors {
		os.Stderr = file
	}
}

func isOpen(file *os.File) bool {
	kind, err := windows.GetFileType(windows.Handle(file.Fd()))
	return err == nil && kind != windows.FILE_TYPE_UNKNOWN
}

// ForChild gives the standard files of a child that calls Attach too, and must come to the same conclusions.
func ForChild() []*os.File {
	if unseen {
		return []*os.File{nil, os.Stdout, nil}
	}
	return []*os.File{nil, os.Stdout, os.Stderr}
}

// ShowError prints why a program ends, or with nowhere to print shows it in a message box.
func ShowError(program, text string) {
	if !unseen {
		fmt.Fprintf(os.Stderr, "%s: %s\n", program, text)
		return
	}
	caption, _ := windows.UTF16PtrFromString(program) // neither has a NUL
	message, _ := windows.UTF16PtrFromString(text)
	_, _ = windows.MessageBox(0, message, caption, windows.MB_ICONERROR)
}
