// Package probe is the table of things that a confined plugin must not manage to do.
//
// A test makes [Targets]: files, sockets, a terminal and a process of its own.
// A plugin, or any program in a sandbox, is told where they are and calls
// [Attempt]. No row touches anything else. The same table runs with the sandbox
// off, where each row must succeed, so a refusal is known to be the sandbox's.
// It exists on Linux only.
package probe
