package capture

import (
	"image"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// writeAndPlay gives a clip's last picture as a viewer shows it, and its length in hundredths of a second.
func writeAndPlay(t *testing.T, clip *Clip) (last *image.RGBA, length int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new folder", "clip.gif")
	if err := clip.WriteGIF(path); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	animation, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	last = image.NewRGBA(image.Rect(0, 0, gfx.Width, gfx.Height))
	for i, picture := range animation.Image {
		draw.Draw(last, picture.Rect, picture, picture.Rect.Min, draw.Src)
		length += animation.Delay[i]
	}
	return last, length
}

func TestClipKeepsTheLastSecondsExactly(t *testing.T) {
	clip, canvas := NewClip(2), gfx.NewCanvas()
	for frame := range int64(301) {
		canvas.Clear(0x123456)
		canvas.FillCircle(frame/4*4, 90, 9, frame/4*999)
		_ = clip.Observe(session.Capture{Data: canvas.Frame().Bytes()})
	}
	if last, length := writeAndPlay(t, clip); length != 200 || !reflect.DeepEqual(last, canvas.Frame().ToRGBA()) {
		t.Errorf("the clip lasts %d hundredths, or its last picture isn't the last frame", length)
	}
}

func TestClipOfEveryColourStaysNear(t *testing.T) {
	var frame gfx.Frame
	for i := range frame {
		frame[i] = gfx.Color(i * 9973)
	}
	clip := NewClip(1)
	_ = clip.Observe(session.Capture{Data: frame.Bytes()})
	got, _ := writeAndPlay(t, clip)
	for i, want := range frame.ToRGBA().Pix {
		if difference := int(got.Pix[i]) - int(want); difference < -64 || difference > 64 {
			t.Fatalf("byte %d is %d, want about %d", i, got.Pix[i], want)
		}
	}
}

func TestWAVIsAPlainFile(t *testing.T) {
	path, samples := filepath.Join(t.TempDir(), "sound.wav"), wave.Sine(48000, 2, 800, 440, 9000)
	file, err := CreateWAV(path)
	if err != nil {
		t.Fatal(err)
	}
	_ = file.Observe(session.Capture{Data: wave.Bytes(samples)})
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); err != nil || !reflect.DeepEqual(got, wave.File(48000, 2, samples)) {
		t.Errorf("got %x... (%v)", got[:44], err)
	}
}
