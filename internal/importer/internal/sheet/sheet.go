// Package sheet reads a sprite sheet that was exported with JSON, by Aseprite or TexturePacker.
//
// The packer may have trimmed, turned and scattered the frames. Each is put back as it was, in a grid of equal cells,
// so the sheet is drawn as the file that it came from would be.
package sheet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/raster"
	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// File is the JSON. A sheet is one page, or has several as Phaser reads them.
type File struct {
	Frames frames
	Pages  []page `json:"textures"`
	Meta   struct {
		Image     string
		FrameTags []struct {
			Name, Direction string
			From, To        int
			Repeat          json.Number
		}
		Slices []struct {
			Name string
			Keys []struct {
				Frame                 int
				Bounds, Center, Pivot box
			}
		}
	}
	Animations map[string][]string
}

type page struct {
	Image  string
	Frames frames
}

type box struct{ X, Y, W, H int }

type frame struct {
	Filename                            string
	Frame, SpriteSourceSize, SourceSize box
	Rotated                             bool
	Duration                            int
}

// frames is a list, or else an object whose keys are the names, in order.
type frames []frame

func (f *frames) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, err := decoder.Token()
	for err == nil && decoder.More() && len(*f) <= raster.MaxFrames {
		var next frame
		if opening == json.Delim('{') {
			name, _ := decoder.Token() // The text is valid JSON by now.
			next.Filename, _ = name.(string)
		}
		err = decoder.Decode(&next)
		*f = append(*f, next)
	}
	return err
}

// Sprites cuts the frames out of the pictures that the file names.
func (f *File) Sprites(load func(name string) (*image.NRGBA, error)) (*raster.Sprites, error) {
	pages := f.Pages
	if len(f.Frames) > 0 {
		pages = []page{{f.Meta.Image, f.Frames}}
	}
	var all frames
	var durations []int
	var size image.Point
	for _, each := range pages {
		all = append(all, each.Frames...)
	}
	for _, each := range all {
		if min(each.Frame.W, each.Frame.H) < 0 || max(each.Frame.W, each.Frame.H) > gfx.MaxImageSide {
			return nil, fmt.Errorf("the frame %q has an impossible size", each.Filename)
		}
		size.X, size.Y = max(size.X, each.SourceSize.W, each.Frame.W), max(size.Y, each.SourceSize.H, each.Frame.H)
		durations = append(durations, cmp.Or(each.Duration, raster.DefaultDuration))
	}
	const maxPages = 64
	if len(pages) > maxPages {
		return nil, fmt.Errorf("its pages are %w of %d", raster.ErrLimit, maxPages)
	}
	sprites, err := raster.NewSprites(size, durations)
	if err != nil {
		return nil, err
	}
	index := 0
	for _, each := range pages {
		picture, err := load(each.Image)
		if err != nil {
			return nil, err
		}
		for _, part := range each.Frames {
			if err := part.cut(sprites.Frame(index), picture); err != nil {
				return nil, fmt.Errorf("the frame %q: %w", part.Filename, err)
			}
			index++
		}
	}
	f.addSlices(sprites)
	return sprites, f.addTags(sprites, all)
}

// cut undoes the packer's quarter turn, which is clockwise.
func (f frame) cut(target, picture *image.NRGBA) error {
	corner, packed := image.Pt(f.Frame.X, f.Frame.Y), image.Rect(0, 0, f.Frame.W, f.Frame.H)
	if f.Rotated {
		packed = image.Rect(0, 0, f.Frame.H, f.Frame.W)
	}
	if !packed.Add(corner).In(picture.Rect) {
		return errors.New("it lies outside the picture; export the sheet again")
	}
	for y := range f.Frame.H {
		for x := range f.Frame.W {
			u, v := x, y
			if f.Rotated {
				u, v = f.Frame.H-1-y, x
			}
			target.SetNRGBA(f.SpriteSourceSize.X+x, f.SpriteSourceSize.Y+y, picture.NRGBAAt(corner.X+u, corner.Y+v))
		}
	}
	return nil
}

func (f *File) addSlices(sprites *raster.Sprites) {
	for _, each := range f.Meta.Slices {
		for _, key := range each.Keys {
			sprites.Slices = append(sprites.Slices, catalog.Slice{
				Name: each.Name, Sprite: key.Frame, X: key.Bounds.X, Y: key.Bounds.Y, Width: key.Bounds.W, Height: key.Bounds.H,
				PivotX: key.Pivot.X, PivotY: key.Pivot.Y,
				CenterX: key.Center.X, CenterY: key.Center.Y, CenterWidth: key.Center.W, CenterHeight: key.Center.H,
			})
		}
	}
}

var directions = map[string]raster.Direction{
	"reverse": raster.Reverse, "pingpong": raster.PingPong, "pingpong_reverse": raster.PingPongReverse,
}

func (f *File) addTags(sprites *raster.Sprites, all frames) error {
	for _, tag := range f.Meta.FrameTags {
		passes, _ := strconv.Atoi(tag.Repeat.String()) // With none, it loops.
		if err := sprites.AddRun(tag.Name, tag.From, tag.To, directions[tag.Direction], passes); err != nil {
			return err
		}
	}
	if len(f.Meta.FrameTags) > 0 {
		return nil
	}
	tags := tagsFromNames(all)
	indices := map[string]int{}
	for index, each := range all {
		indices[each.Filename] = index
	}
	for tag, names := range f.Animations {
		delete(tags, tag)
		for _, name := range names {
			if index, exists := indices[name]; exists {
				tags[tag] = append(tags[tag], index)
			}
		}
	}
	delete(tags, "")
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		if err := sprites.AddTag(catalog.Tag{Name: name, Sprites: tags[name]}); err != nil {
			return err
		}
	}
	return nil
}

// tagsFromNames makes "run" of run_1.png and run_2.png, in the order of their numbers, and a tag of each frame by itself.
func tagsFromNames(all frames) map[string][]int {
	tags, numbers := map[string][]int{}, make([]int, len(all))
	for index, each := range all {
		name := strings.TrimSuffix(each.Filename, path.Ext(each.Filename))
		stem := strings.TrimRight(name, "0123456789")
		numbers[index], _ = strconv.Atoi(name[len(stem):]) // With no number, it comes first.
		if tags[name] = append(tags[name], index); stem != name {
			stem = strings.TrimRight(stem, " _-/.")
			tags[stem] = append(tags[stem], index)
		}
	}
	for _, sprites := range tags {
		slices.SortStableFunc(sprites, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return tags
}
