package conformance

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
)

// A Failure is the first thing that a plugin did wrong. Its text is safe to print.
type Failure struct {
	Problem string `json:"problem"`
	Frame   int64  `json:"frame"`
	// After names the last swap or crash, if there was one.
	After string `json:"after,omitempty"`
	// Sent is the last calls, oldest first.
	Sent     []string `json:"sent,omitempty"`
	Expected string   `json:"expected,omitempty"`
	Got      string   `json:"got,omitempty"`
	// Images is the files that ImageFolder.Save wrote.
	Images []string `json:"images,omitempty"`

	pictures []picture
}

type picture struct {
	name  string
	image image.Image
}

// Error gives the failure as labelled lines.
func (f *Failure) Error() string {
	var text strings.Builder
	add := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-10s%s\n", label, strings.ReplaceAll(value, "\n", "\n          "))
		}
	}
	add("problem", f.Problem)
	add("after", f.After)
	add("sent", strings.Join(f.Sent, "\n"))
	add("expected", f.Expected)
	add("got", f.Got)
	add("images", strings.Join(f.Images, "\n"))
	return strings.TrimSuffix(text.String(), "\n")
}

// An ImageFolder takes the images of frames that differ. It is made when first needed.
type ImageFolder struct {
	// Path is the folder, or empty for a new temporary one.
	Path string
}

// Save writes NAME-expected.png, NAME-actual.png and NAME-difference.png, if
// the failure is about pixels, and lists them in its Images.
func (folder *ImageFolder) Save(name string, failure *Failure) error {
	if failure == nil || len(failure.pictures) == 0 {
		return nil
	}
	var err error
	if folder.Path == "" {
		folder.Path, err = os.MkdirTemp("", "prometeu-images-")
	} else {
		err = os.MkdirAll(folder.Path, 0o777)
	}
	if err != nil {
		return err
	}
	for _, each := range failure.pictures {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, each.image); err != nil {
			return err
		}
		path := filepath.Join(folder.Path, name+"-"+each.name+".png")
		if err := os.WriteFile(path, encoded.Bytes(), 0o666); err != nil {
			return err
		}
		failure.Images = append(failure.Images, path)
	}
	return nil
}
