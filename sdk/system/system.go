// Package system is the system domain: the log, quitting, and the cartridge library.
//
// The plugin does none of these itself. It looks into the library, and asks the
// console for the rest through effects, so a line is printed exactly once even
// if the plugin dies and is rebuilt. Reference is the whole domain; embed it to
// change one call.
package system

import "github.com/prometeu-go/prometeu/sdk/plugin"

// The levels of the log effect.
const (
	LevelDebug = iota
	LevelInfo
	LevelWarn
	LevelError
)

// Reference implements Calls as the contract describes them.
type Reference struct {
	plugin.Stateless
	effects Effects
	library library
}

// NewReference serves the library that the session names, which need not exist.
func NewReference(session *plugin.Session) *Reference {
	return &Reference{effects: Effects{session}, library: library(session.Path)}
}

// Tick has nothing to end.
func (r *Reference) Tick(int64) {}

// Print asks for a line on standard output.
func (r *Reference) Print(text string) { r.effects.Print(text) }

// Debug asks for a line in the log.
func (r *Reference) Debug(text string) { r.effects.Log(LevelDebug, text) }

// Info asks for a line in the log.
func (r *Reference) Info(text string) { r.effects.Log(LevelInfo, text) }

// Warn asks for a line in the log.
func (r *Reference) Warn(text string) { r.effects.Log(LevelWarn, text) }

// Error asks for a line in the log.
func (r *Reference) Error(text string) { r.effects.Log(LevelError, text) }

// Quit asks for the game to end with this frame.
func (r *Reference) Quit() { r.effects.Quit() }

// HasCart tells whether RunCart would succeed.
func (r *Reference) HasCart(name string) bool {
	_, status := r.library.find(name)
	return status == StatusOk
}

// ListCarts gives a line for each cartridge: its name, a tab and its title.
func (r *Reference) ListCarts() string { return r.library.list() }

// RunCart asks for a cartridge to start when this frame ends.
func (r *Reference) RunCart(name string) SystemStatus {
	file, status := r.library.find(name)
	if status == StatusOk {
		r.effects.RunCart(file)
	}
	return status
}
