package testrun

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/internal/output"
)

var pictureName = regexp.MustCompile(`^[\pL\pN_-]+$`)

func rgb(picture image.Image, x, y int) int64 {
	r, g, b, _ := picture.At(x, y).RGBA()
	return int64(r>>8<<16 | g>>8<<8 | b>>8)
}

// compare holds the screen to a stored picture. One that differs is left beside that, until the two agree.
func (t *trial) compare(name string) error {
	if !pictureName.MatchString(name) || utf8.RuneCountInString(name) > 100 {
		return fmt.Errorf("a picture's name has only letters, digits, _ and -, and this is %.100q", name)
	}
	stored, actual := filepath.Join(t.Pictures, name+".png"), filepath.Join(t.Pictures, name+".actual.png")
	difference := t.differenceFrom(stored)
	switch {
	case difference != nil && t.Updating:
		if err := t.write(stored); err != nil {
			return err
		}
	case errors.Is(difference, fs.ErrNotExist):
		return fmt.Errorf("there is no %s yet; prometeu test --update writes it", stored)
	case difference != nil:
		return cmp.Or(t.write(actual), fmt.Errorf("%w; the screen is in %s", difference, actual))
	}
	if _, err := os.Stat(actual); err == nil && (&output.Guard{}).Check(output.File{Path: actual, Kind: output.PNG}) == nil {
		return os.Remove(actual)
	}
	return nil
}

func (t *trial) write(path string) error {
	if err := cmp.Or(os.MkdirAll(t.Pictures, 0o777), (&output.Guard{}).Check(output.File{Path: path, Kind: output.PNG})); err != nil {
		return err
	}
	return output.Write(path, 0o666, func(out io.Writer) error { return png.Encode(out, &t.screen) })
}

func (t *trial) differenceFrom(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	bounds := t.screen.Bounds()
	if header, err := png.DecodeConfig(file); err != nil || header.Width != bounds.Dx() || header.Height != bounds.Dy() {
		return fmt.Errorf("%s is not a PNG of %d x %d pixels", path, bounds.Dx(), bounds.Dy())
	}
	_, seekErr := file.Seek(0, io.SeekStart)
	stored, err := png.Decode(file)
	if err = cmp.Or(seekErr, err); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	count, first := 0, ""
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			if got, want := rgb(&t.screen, x, y), rgb(stored, x, y); got != want {
				if count++; count == 1 {
					first = fmt.Sprintf("(%d, %d) is 0x%06X, not 0x%06X", x, y, got, want)
				}
			}
		}
	}
	if count > 0 {
		return fmt.Errorf("%d pixels differ from %s: %s", count, path, first)
	}
	return nil
}
