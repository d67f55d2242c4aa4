package xvfb

import (
	"image"
	"image/color"
	"testing"
)

func TestServerAdmitsOnlyItsCookie(t *testing.T) {
	server := New(t)
	if size, err := server.Xdotool("getdisplaygeometry"); size != "1600 1000" {
		t.Errorf("with the cookie, the screen is %q (%v)", size, err)
	}
	stranger := *server
	stranger.Authority += ".missing"
	if size, err := stranger.Xdotool("getdisplaygeometry"); err == nil {
		t.Errorf("without the cookie, the screen is %q", size)
	}
}

func TestNewScreenIsEmpty(t *testing.T) {
	server := New(t)
	if windows, err := server.Windows(); err != nil || len(windows) != 0 {
		t.Errorf("the windows are %v (%v)", windows, err)
	}
	picture, err := server.Grab(image.Rect(10, 20, 40, 30))
	if err != nil {
		t.Fatal(err)
	}
	if size, corner := picture.Bounds().Max, picture.RGBAAt(29, 9); size != image.Pt(30, 10) || corner != (color.RGBA{A: 0xFF}) {
		t.Errorf("the picture is %v with the corner %v", size, corner)
	}
}
