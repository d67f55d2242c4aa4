package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

// readIcon gives the PNG that the setting "icon" names, and counts it among the project's sources.
func (p *Project) readIcon(files fs.FS, setting string) ([]byte, error) {
	if setting == "" {
		return nil, nil
	}
	name := path.Clean(strings.ReplaceAll(setting, `\`, "/"))
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf(`"icon" is %q, but must be the path of a PNG file inside the project, such as "icon.png"`, setting)
	}
	p.Sources = append(p.Sources, name)
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`"icon" is %q, and the project has no such file`, setting)
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > cart.MaxIconSize) {
		return nil, fmt.Errorf(`"icon" is %q, but must be a PNG file of at most %d MiB`, setting, cart.MaxIconSize>>20)
	}
	icon, err := fs.ReadFile(files, name)
	if err == nil {
		_, err = cart.DecodeIcon(icon)
	}
	if err != nil {
		return nil, fmt.Errorf(`"icon" is %q: %v`, setting, err)
	}
	return icon, nil
}
