package project_test

import (
	"bytes"
	"image"
	"image/png"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/project"
)

func TestTheIconIsAPNGOfTheProject(t *testing.T) {
	var icon bytes.Buffer
	if err := png.Encode(&icon, image.NewGray(image.Rect(0, 0, 16, 16))); err != nil {
		t.Fatal(err)
	}
	for setting, problem := range map[string]string{
		"art/icon.png": "", `.\art\icon.png`: "",
		"../icon.png": "inside the project", "/icon.png": "inside the project", "icon.png": "no such file",
		"art": "must be a PNG file", "src/main.pbs": "not a PNG file", "art/cut.png": "truncated",
	} {
		game := files(`{"name": "g", "icon": `+strconv.Quote(setting)+`}`, quiet)
		game["art/icon.png"], game["art/cut.png"] = &fstest.MapFile{Data: icon.Bytes()}, &fstest.MapFile{Data: icon.Bytes()[:50]}
		cartridge, diagnostics, err := project.Build(game, project.Options{})
		if problem == "" && (err != nil || !bytes.Equal(cartridge.Icon, icon.Bytes())) {
			t.Errorf("%s is not the cartridge's icon: %s", setting, diagnostics)
		} else if problem != "" && (err == nil || !strings.Contains(diagnostics.String(), problem)) {
			t.Errorf("%s: want %q, got %s", setting, problem, diagnostics)
		}
	}
}
