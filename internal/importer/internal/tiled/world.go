package tiled

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// xWorld lists maps, or finds them in its folder by the two numbers in their names.
type xWorld struct {
	Maps     []xPlacedMap
	Patterns []struct {
		Regexp                                     string
		MultiplierX, MultiplierY, OffsetX, OffsetY int
		MapWidth, MapHeight                        int
	}
}

type xPlacedMap struct {
	FileName            string
	X, Y, Width, Height int
}

// LoadWorld reads a .world file and its maps. Each level is named as its file is, without the extension.
func LoadWorld(project tilemap.Project, worldPath string) (*tilemap.World, error) {
	var source xWorld
	data, err := project.ReadFile(worldPath)
	if err == nil {
		err = textfile.DecodeJSON(worldPath, data, &source)
	}
	if err == nil {
		err = source.matchPatterns(project, path.Dir(worldPath))
	}
	if err != nil {
		return nil, err
	}
	if len(source.Maps) == 0 || len(source.Maps) > tilemap.MaxLevels {
		return nil, fmt.Errorf("it has %d maps, and a world has 1 to %d", len(source.Maps), tilemap.MaxLevels)
	}
	world := &tilemap.World{}
	for _, each := range source.Maps {
		file, err := tilemap.Resolve(project, worldPath, each.FileName)
		if err != nil {
			return nil, err
		}
		if !tilemap.WithinLimits(each.X, each.Y, each.Width, each.Height) {
			return nil, fmt.Errorf("the place of %q is out of range", each.FileName)
		}
		corner := image.Pt(each.X, each.Y)
		level := tilemap.Level{
			Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), ID: each.FileName,
			Place: image.Rectangle{Min: corner, Max: corner.Add(image.Pt(each.Width, each.Height))},
		}
		if err := addLevel(world, project, file, level); err != nil {
			return nil, fmt.Errorf("its map %w", err)
		}
	}
	return world, findNeighbours(world.Levels)
}

func (w *xWorld) matchPatterns(project tilemap.Project, folder string) error {
	const maxPatterns = 64
	if len(w.Patterns) > maxPatterns {
		return fmt.Errorf("it has more than the limit of %d patterns", maxPatterns)
	}
	for _, each := range w.Patterns {
		pattern, err := regexp.Compile(each.Regexp)
		if err != nil || pattern.NumSubexp() != 2 {
			return fmt.Errorf("the pattern %q is not a regular expression with two groups", each.Regexp)
		}
		names, err := project.ListFolder(folder)
		if err != nil {
			return err
		}
		for _, name := range names {
			if match := pattern.FindStringSubmatch(name); match != nil {
				column, _ := strconv.Atoi(match[1]) // Tiled reads what is no number as 0.
				row, _ := strconv.Atoi(match[2])
				w.Maps = append(w.Maps, xPlacedMap{name, column*each.MultiplierX + each.OffsetX, row*each.MultiplierY + each.OffsetY,
					cmp.Or(each.MapWidth, each.MultiplierX), cmp.Or(each.MapHeight, each.MultiplierY)})
			}
		}
	}
	return nil
}

// findNeighbours joins the levels that touch or overlap.
func findNeighbours(levels []tilemap.Level) error {
	count := 0
	for i := range levels {
		here := levels[i].Place
		for j := range levels {
			there := levels[j].Place
			if i == j || !here.Inset(-1).Overlaps(there) {
				continue
			}
			if count++; count > tilemap.MaxElements {
				return fmt.Errorf("its maps have more than the limit of %d neighbours together", tilemap.MaxElements)
			}
			direction := side(there.Max.Y <= here.Min.Y, "n") + side(there.Min.Y >= here.Max.Y, "s") +
				side(there.Max.X <= here.Min.X, "w") + side(there.Min.X >= here.Max.X, "e")
			levels[i].Neighbours = append(levels[i].Neighbours, tilemap.Neighbour{Name: levels[j].Name, Direction: cmp.Or(direction, "o")})
		}
	}
	return nil
}

func side(isBeyond bool, letter string) string {
	if isBeyond {
		return letter
	}
	return ""
}
