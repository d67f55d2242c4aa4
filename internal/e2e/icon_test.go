package e2e

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
	"testing"
)

var iconColor = color.NRGBA{0x12, 0x34, 0x56, 0xFF}

// writeGameWithIcon makes the project "game" of a source, with an icon of iconColor.
func (m *machine) writeGameWithIcon(source string) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 16, 16), color.Palette{iconColor})); err != nil {
		m.t.Fatal(err)
	}
	m.write("game/icon.png", file.String())
	m.write("game/prometeu.json", `{"name": "game", "title": "Ação", "app_id": 7, "icon": "icon.png"}`)
	m.write("game/src/main.pbs", source)
}

func (d desk) awaitIcon() {
	d.t.Helper()
	eventually(d.t, "the game's icon on its window", func() bool {
		window, _, err := d.server.OnlyWindow()
		return err == nil && slices.Contains(d.server.IconColors(window), iconColor)
	})
}

func TestTheWindowHasTheGamesIconAndKeepsItAcrossASwap(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	d.writeGameWithIcon(stillGame)
	c := d.start("run", "game", "--use", "audio=headless")
	d.awaitIcon()
	c.awaitFrame(1)
	d.run(0, "swap", "gfx", "headless")
	eventually(t, "no window", func() bool {
		windows, err := d.server.Windows()
		return err == nil && len(windows) == 0
	})
	d.run(0, "swap", "gfx", "glfw")
	d.awaitIcon()
	c.interrupt()
}
