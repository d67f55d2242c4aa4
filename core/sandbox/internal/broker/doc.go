// Package broker makes the system calls that a confined program may not make for itself.
//
// A seccomp filter can't see a socket's address, which lies behind a pointer, and Landlock judges
// addresses only on the newest kernels. So the filter suspends connect, bind and listen, and the
// kernel tells the broker, which runs in the core (seccomp's user notification).
//
// The program is hostile, and its other threads run meanwhile: they can rewrite the address, or
// put another socket under the descriptor's number. Hence the one rule here: the broker copies the
// address, duplicates the descriptor and opens the path, checks these, and makes the call itself
// with the very same. It lets the kernel resume a call only where that is safe with any arguments.
//
// Reading and writing never come here, so a connection costs nothing once it is made.
// The package exists on Linux only.
package broker
