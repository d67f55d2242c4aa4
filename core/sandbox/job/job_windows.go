package job

import (
	"errors"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Job is a handle that no child inherits.
type Job windows.Handle

// Limits cap all of a job's processes together. Zero is no cap.
type Limits struct {
	MemoryBytes uintptr // committed
	Processes   uint32
}

func (l Limits) information() (info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION) {
	basic := &info.BasicLimitInformation
	// A crash must end a process at once, and not wait behind a dialog.
	basic.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if info.JobMemoryLimit = l.MemoryBytes; l.MemoryBytes > 0 {
		basic.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
	}
	if basic.ActiveProcessLimit = l.Processes; l.Processes > 0 {
		basic.LimitFlags |= windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS
	}
	return info
}

// New makes an empty job.
func New(limits Limits) (Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, os.NewSyscallError("CreateJobObject", err)
	}
	// Its address is passed as a number, so it must not lie on a stack, which can move.
	info := new(limits.information())
	var pinner runtime.Pinner
	pinner.Pin(info)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(info)), uint32(unsafe.Sizeof(*info)))
	if err != nil {
		return 0, errors.Join(os.NewSyscallError("SetInformationJobObject", err), windows.CloseHandle(handle))
	}
	return Job(handle), nil
}

// Add puts a process in the job. If it was created suspended, so that it could start nothing outside the job, it now runs.
func (j Job) Add(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return os.NewSyscallError("OpenProcess", err)
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(windows.Handle(j), process); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return os.NewSyscallError("NtResumeProcess", windows.NTStatus(status))
	}
	return nil
}

// Go doesn't keep the handle of a child's first thread, which ResumeThread would need.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// End ends every process in the job, and closes it.
func (j Job) End() {
	// Closing alone would end them with the exit code 0. Neither call can fail on a job of one's own.
	_ = windows.TerminateJobObject(windows.Handle(j), 1)
	_ = windows.CloseHandle(windows.Handle(j))
}
