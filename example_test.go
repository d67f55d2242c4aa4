package prometeu_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// The game draws a red dot, which the pad moves.
func ExampleOpen() {
	console, err := prometeu.Open("testdata/dot.pbs", prometeu.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer console.Close()

	console.SetPad(0, gfx.ButtonRight)
	for range 10 {
		if err := console.Step(); err != nil {
			log.Fatal(err)
		}
	}
	screen := console.Screen()
	fmt.Println(screen.Bounds(), screen.At(10, 0), len(console.Samples()))
	// Output: (0,0)-(320,180) {255 0 0 255} 1600
}

// This game divides by zero when B is pressed.
func ExampleTrap() {
	console, err := prometeu.Open("testdata/dot.pbs", prometeu.Options{Stdout: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	defer console.Close()

	console.SetPad(0, gfx.ButtonB)
	if trap, is := errors.AsType[*prometeu.Trap](console.Step()); is {
		fmt.Println(trap.Code, "in", trap.Stack[0])
	}
	// Output:
	// dividing by 0
	// DIV_ZERO in frame (dot.pbs:19)
}

// A plugin can be tried with a real game, within the test's own process.
func ExamplePlugin() {
	mine := plugin.Plugin{Name: "mine", Open: func(*plugin.Session) (plugin.Handler, error) {
		return plugin.Handler{}, errors.New("it has no screen")
	}}
	_, err := prometeu.Open("testdata/dot.pbs", prometeu.Options{Plugins: map[string]prometeu.Plugin{"gfx": {InProcess: &mine}}})
	if failure, is := errors.AsType[*prometeu.Panic](err); is {
		fmt.Println(failure.Message)
	}
	// Output: the gfx plugin mine can't serve: it has no screen
}
