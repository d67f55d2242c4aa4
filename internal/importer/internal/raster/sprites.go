package raster

import (
	"errors"
	"fmt"
	"image"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	// MaxFrames is the most frames in one file.
	MaxFrames = 1 << 16
	// DefaultDuration is how long a frame shows, in milliseconds, if its file doesn't say.
	DefaultDuration = 100

	// maxSteps bounds the sprites of all of a file's tags together.
	maxSteps = 1 << 20
	// gridWidth is where a row of frames wraps.
	gridWidth = 4096
)

// ErrLimit is in the error for a file that is too large.
var ErrLimit = errors.New("over the limit")

// Sprites is a picture with its frames in a grid, which counts across and then down.
type Sprites struct {
	Picture *image.NRGBA
	Size    image.Point // of a frame
	catalog.Sheet

	steps int
}

// CheckSize refuses a picture that the console couldn't hold.
func CheckSize(size image.Point) error {
	if size.X < 1 || size.Y < 1 {
		return fmt.Errorf("the image is %d x %d pixels, so it is empty", size.X, size.Y)
	}
	if max(size.X, size.Y) > gfx.MaxImageSide || size.X*size.Y > gfx.MaxImagePixels {
		return fmt.Errorf("the image is %d x %d pixels, %w of %d on a side and %d in all",
			size.X, size.Y, ErrLimit, gfx.MaxImageSide, gfx.MaxImagePixels)
	}
	return nil
}

// NewSprites makes transparent frames with these durations, and the tag "" that plays them all.
func NewSprites(size image.Point, durations []int) (*Sprites, error) {
	count := len(durations)
	if count == 0 {
		return nil, errors.New("it has no frames")
	} else if count > MaxFrames {
		return nil, fmt.Errorf("its frames are %w of %d", ErrLimit, MaxFrames)
	}
	if err := CheckSize(size); err != nil {
		return nil, err
	}
	tallest := gfx.MaxImageSide / size.Y
	columns := min(count, max(gridWidth/size.X, (count+tallest-1)/tallest))
	whole := image.Pt(columns*size.X, (count+columns-1)/columns*size.Y)
	if err := CheckSize(whole); err != nil {
		return nil, fmt.Errorf("with its %d frames of %d x %d side by side, %w", count, size.X, size.Y, err)
	}
	s := &Sprites{Picture: image.NewNRGBA(image.Rectangle{Max: whole}), Size: size}
	for _, duration := range durations {
		s.Durations = append(s.Durations, max(1, min(duration, 1<<24)))
	}
	return s, s.AddRun("", 0, count-1, Forward, 0)
}

// Frame gives a view of a frame, whose corner is (0, 0).
func (s *Sprites) Frame(index int) *image.NRGBA {
	columns := s.Picture.Rect.Dx() / s.Size.X
	start := s.Picture.PixOffset(index%columns*s.Size.X, index/columns*s.Size.Y)
	return &image.NRGBA{Pix: s.Picture.Pix[start:], Stride: s.Picture.Stride, Rect: image.Rectangle{Max: s.Size}}
}

// Direction is the way through a run of frames. The numbers are Aseprite's.
type Direction int

// The directions.
const (
	Forward Direction = iota
	Reverse
	PingPong
	PingPongReverse
)

// AddRun adds a tag for the frames from first to last. It makes so many passes, each way being one, or with 0 it loops.
func (s *Sprites) AddRun(name string, first, last int, direction Direction, passes int) error {
	// Deleting frames can leave a tag reaching past them.
	first, last = max(first, 0), min(last, len(s.Durations)-1)
	if first > last {
		return nil
	}
	tag, bounces := catalog.Tag{Name: name, Once: passes > 0}, direction == PingPong || direction == PingPongReverse
	if passes <= 0 {
		if passes = 1; bounces {
			passes = 2
		}
	}
	if passes > maxSteps/(last-first+1) {
		return errTooManySteps
	}
	backward := direction == Reverse || direction == PingPongReverse
	for pass := range passes {
		for step := range last - first + 1 {
			switch {
			case bounces && pass > 0 && step == 0 && first < last: // The frame at a turn shows once.
			case backward:
				tag.Sprites = append(tag.Sprites, last-step)
			default:
				tag.Sprites = append(tag.Sprites, first+step)
			}
		}
		backward = backward != bounces
	}
	if bounces && !tag.Once {
		tag.Sprites = tag.Sprites[:len(tag.Sprites)-1]
	}
	return s.AddTag(tag)
}

var errTooManySteps = fmt.Errorf("its tags are %w of %d steps together", ErrLimit, maxSteps)

// AddTag adds a tag that has at least one sprite.
func (s *Sprites) AddTag(tag catalog.Tag) error {
	if s.steps += len(tag.Sprites); s.steps > maxSteps {
		return errTooManySteps
	}
	s.Tags = append(s.Tags, tag)
	return nil
}

// rows gives each row of a part of a picture.
func rows(picture *image.NRGBA, part image.Rectangle) func(yield func(y int, row []byte) bool) {
	return func(yield func(int, []byte) bool) {
		for y := part.Min.Y; y < part.Max.Y && yield(y, picture.Pix[picture.PixOffset(part.Min.X, y):][:4*part.Dx()]); y++ {
		}
	}
}

func copyFrame(target, source *image.NRGBA) {
	for y, row := range rows(target, target.Rect) {
		copy(row, source.Pix[source.PixOffset(0, y):])
	}
}

func erase(picture *image.NRGBA, part image.Rectangle) {
	for _, row := range rows(picture, part) {
		clear(row)
	}
}
