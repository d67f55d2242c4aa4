package load

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/parse"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// BarrelName is the file that lists what leaves a module's files.
const BarrelName = "mod.barrel"

// Limits on source text, in bytes.
const (
	maxFileSize    = 8 << 20
	maxProgramSize = 256 << 20
)

// readApp reads one of the game's modules, given its folder under the source root.
func (l *Loader) readApp(module *Module, folder string) {
	if l.LoneFile != "" {
		if folder == "" {
			module.Folder = l.LoneFile
			l.readInto(module, l.LoneFile)
		}
		return
	}
	if folder != "" && (!fs.ValidPath(folder) || folder == ".") {
		return
	}
	module.Folder = textfile.Locate(l.Files, path.Join(l.SourceRoot, folder))
	entries, err := fs.ReadDir(l.Files, module.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Report.ReportPath(module.Folder, diag.Read, "%v", err)
		module.damaged = true
	}
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && IsSource(name, l.Extension) {
			l.readInto(module, path.Join(module.Folder, name))
		}
	}
}

// IsSource tells whether a file of that name is part of the module that is its folder.
func IsSource(name, extension string) bool {
	return !textfile.IsLitter(name) && (name == BarrelName || strings.EqualFold(path.Ext(name), extension))
}

func (l *Loader) readInto(module *Module, name string) {
	switch file := l.read(name, l.Report); {
	case file == nil:
		module.damaged = true
	case path.Base(name) == BarrelName:
		entries, whole := parse.Barrel(file, l.Report)
		module.Barrel, module.HasBarrel, module.damaged = entries, true, module.damaged || !whole
	default:
		module.Files = append(module.Files, l.Parse(file, l.Report))
	}
}

// read adds a file to the sources, or reports why it can't and returns nil.
func (l *Loader) read(name string, report *diag.List) *source.File {
	info, err := fs.Stat(l.Files, name)
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("this is not an ordinary file")
	case info.Size() > maxFileSize:
		report.ReportPath(name, diag.Limit, "this file is larger than the limit of %d MiB", maxFileSize>>20).
			Hint("split it, or move its data into an asset")
		return nil
	case int64(l.Sources.End())+info.Size() > maxProgramSize:
		report.ReportPath(name, diag.Limit, "with this file, the source is larger than the limit of %d MiB", maxProgramSize>>20)
		return nil
	default:
		data, err = fs.ReadFile(l.Files, name)
	}
	if err != nil {
		report.ReportPath(name, diag.Read, "%v", err)
		return nil
	}
	text, err := textfile.Decode(name, data)
	if fault, isText := errors.AsType[*textfile.Error](err); isText {
		entry := report.ReportPath(name, diag.Encoding, "%s", fault.Message)
		entry.Line, entry.Column = fault.Line, fault.Column
		return nil
	}
	return l.Sources.Add(name, string(text))
}
