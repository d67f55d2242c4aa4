package gfx_test

import (
	"fmt"
	"image/png"
	"os"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// pngFile is a display that keeps the latest frame in a file.
type pngFile struct{ path string }

func (p pngFile) Show(frame *gfx.Frame) error {
	file, err := os.Create(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return png.Encode(file, frame)
}

// This is the main function of a whole plugin. Play a game on it with:
//
//	prometeu run --use gfx=./png --set gfx.path=/tmp/show/now.png --allow gfx=write:/tmp/show
func Example() {
	plugin.Serve(gfx.NewPlugin("png", func(console *gfx.Console) (gfx.Display, error) {
		return pngFile{console.Settings["path"]}, nil
	}, "path"))
}

// lamp is a display of one pixel.
type lamp chan gfx.Color

func (l lamp) Show(frame *gfx.Frame) error {
	l <- frame[0]
	return nil
}

// A test can play the console's part, with no process and no game.
func ExampleNewPlugin() {
	display := make(lamp)
	conn := plugin.Pipe(gfx.NewPlugin("lamp", func(*gfx.Console) (gfx.Display, error) { return display, nil }))
	defer conn.Close()

	console := wire.NewClient(conn, gfx.Contract())
	var commands gfx.Batch
	commands.Clear(0xFF8000)
	if err := console.Greet(wire.Setup{}); err != nil {
		fmt.Println(err)
	} else if _, err := console.Do(&wire.Request{Op: wire.OpActivate}); err != nil {
		fmt.Println(err)
	} else if _, err := console.Query(commands, "tick", wire.Int(0), wire.Bool(false)); err != nil {
		fmt.Println(err)
	} else {
		fmt.Println((<-display).Channels())
	}
	// Output: 255 130 0
}

func ExampleCanvas() {
	canvas := gfx.NewCanvas()
	canvas.Circle(3, 3, 3, 0xFFFFFF)
	canvas.Text("é", 9, 0, 0xFFFFFF)
	for y := range 8 {
		for _, pixel := range canvas.Frame().Row(y)[:14] {
			fmt.Print(map[bool]string{true: "#", false: "."}[pixel != 0])
		}
		fmt.Println()
	}
	// Output:
	// ..###.......#.
	// .#...#.....#..
	// #.....#.......
	// #.....#...###.
	// #.....#..#...#
	// .#...#...#####
	// ..###....#....
	// ..........####
}
