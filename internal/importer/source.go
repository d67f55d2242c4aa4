package importer

import (
	"fmt"
	"image"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// source is the project as one product sees it: it notes all that is read as an input. It is a tilemap.Project.
type source struct {
	run   *run
	made  *product
	sizes map[string]image.Point
}

func (s *source) Locate(path string) string { return textfile.Locate(s.run.files, path) }

func (s *source) ReadFile(path string) ([]byte, error) {
	data, found, err := s.run.read(path)
	s.made.Inputs[path] = found
	return data, err
}

func (s *source) ReadPart(path string) ([]byte, error) {
	if _, isKnown := s.made.Inputs[path]; !isKnown {
		s.made.Parts = append(s.made.Parts, path)
	}
	return s.ReadFile(path)
}

func (s *source) ListFolder(path string) ([]string, error) {
	names, err := s.ReadFile(path + "/")
	return strings.Split(string(names), "/"), err
}

func (s *source) ImageSize(path string) (image.Point, error) {
	if size, known := s.sizes[path]; known {
		return size, nil
	}
	data, err := s.ReadFile(path)
	if err != nil {
		return image.Point{}, err
	}
	size, err := imageSize(data)
	if err != nil {
		return image.Point{}, fmt.Errorf("%s: %w", path, err)
	}
	if s.sizes == nil {
		s.sizes = map[string]image.Point{}
	}
	s.sizes[path] = size
	return size, nil
}
