package sandbox

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_X86_64

// addLegacyCalls adds the older forms of calls, which newer architectures lack.
func (t callTable) addLegacyCalls(support Support, brokered brokering) {
	t.set(allow(),
		unix.SYS_ARCH_PRCTL, unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_GETPGRP, unix.SYS_TIME, unix.SYS_ALARM, unix.SYS_PAUSE,
		unix.SYS_DUP2, unix.SYS_PIPE, unix.SYS_EVENTFD, unix.SYS_SIGNALFD, unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_CREATE,
		unix.SYS_EPOLL_WAIT, unix.SYS_GETDENTS, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_CREAT,
		unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_LINK, unix.SYS_SYMLINK, unix.SYS_RENAME)
	t.set(deny(), unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_LCHOWN)
	t[unix.SYS_OPEN] = openVerdict(arg(1), support, brokered)
}
