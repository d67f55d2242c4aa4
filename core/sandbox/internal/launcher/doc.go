// Package launcher is the process that confines itself and becomes a plugin.
//
// It is this executable again, started under another name. The core does all
// the thinking and sends a [Plan]; the launcher makes a few system calls and
// executes the program. It takes over while packages are being initialized,
// and imports next to nothing, so that it runs before the costly packages
// have started and no main or TestMain can forget to call it.
package launcher
