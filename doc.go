// Package prometeu runs games inside a Go program.
//
// [Open] gives a [Console] that the caller steps by hand, a frame at a time, with no window and no clock:
//
//	console, err := prometeu.Open("my-game", prometeu.Options{})
//	...
//	defer console.Close()
//	console.SetPad(0, gfx.ButtonRight)
//	err = console.Step()
//	picture := console.Screen()
//
// With zero [Options] the five reference domains run within the caller's process, so nothing else need be
// installed. The pixels and samples are the ones that the prometeu command gives for the same seed and input.
// Options can put a real plugin process, confined as under the command, in any domain.
//
// [Play] hands a game to a player instead: it keeps the 60 Hz clock, and shows crash screens. The command's run is Play.
//
// A game that breaks a contract ends with a [*Trap], and a plugin that fails with a [*Panic].
package prometeu
