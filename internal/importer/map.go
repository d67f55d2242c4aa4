package importer

import (
	"fmt"
	"image"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tiled"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

func importMap(made *product, source *recorder, path string) error {
	loaded, err := tiled.Load(&mapFiles{source, path, map[string]image.Point{}}, path)
	if err != nil {
		return err
	}
	made.payload, made.images, made.warnings = loaded.Encode(), loaded.Images, loaded.Warnings
	return nil
}

// mapFiles is the project as one map sees it.
type mapFiles struct {
	source  *recorder
	mapPath string
	sizes   map[string]image.Point
}

func (m *mapFiles) Locate(path string) string { return textfile.Locate(m.source.run.files, path) }

func (m *mapFiles) ReadFile(path string) ([]byte, error) {
	if path != m.mapPath {
		m.source.made.parts = append(m.source.made.parts, path)
	}
	return m.source.read(path)
}

func (m *mapFiles) ImageSize(path string) (image.Point, error) {
	if size, known := m.sizes[path]; known {
		return size, nil
	}
	data, err := m.source.read(path)
	if err != nil {
		return image.Point{}, err
	}
	size, err := imageSize(data)
	if err != nil {
		return image.Point{}, fmt.Errorf("%s: %w", path, err)
	}
	m.sizes[path] = size
	return size, nil
}
