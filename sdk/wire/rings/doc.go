// Package rings carries the protocol's messages through shared memory, where a query needs no system call.
//
// The core makes a sealed piece of memory with one ring of bytes for each direction, and the plugin inherits it. A reader
// spins for a moment before it sleeps, and a writer wakes a sleeper through a socket. The Go SDK moves from the gRPC stream
// to the rings right after its greeting; the bytes are the same.
package rings
