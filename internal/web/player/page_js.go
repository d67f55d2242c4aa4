package player

import (
	"bytes"
	"encoding/base64"
	iofs "io/fs"
	"strings"
	"syscall"
	"syscall/js"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// A page is the JavaScript side: a gfx.Display, an audio.Output, a console and a storage.
type page struct{ js.Value }

func (p page) Show(frame *gfx.Frame) error {
	js.CopyBytesToJS(p.Get("pixels"), frame.Bytes())
	p.Call("show")
	return nil
}

type speaker struct {
	page
	encoded []byte
}

func (s *speaker) Write(samples []int16) error {
	s.encoded = audio.AppendSamples(s.encoded[:0], samples)
	js.CopyBytesToJS(s.Get("samples"), s.encoded)
	s.Call("play")
	return nil
}

// A consoleWriter sends whole lines to one method of the browser's console.
type consoleWriter struct {
	method, prefix string
	pending        []byte
}

func (w *consoleWriter) Write(text []byte) (int, error) {
	w.pending = append(w.pending, text...)
	for {
		line, rest, isWhole := bytes.Cut(w.pending, []byte("\n"))
		if !isWhole {
			return len(text), nil
		}
		js.Global().Get("console").Call(w.method, w.prefix+string(line))
		w.pending = rest
	}
}

// pageStorage is the keys of the page's storage that start with a prefix. Values are text, so bytes go as Base64.
type pageStorage struct {
	page
	prefix string
}

func (s pageStorage) all() map[string][]byte {
	found, entries := map[string][]byte{}, s.Call("readStorage", s.prefix)
	for i := range entries.Length() {
		key, text := entries.Index(i).Index(0).String(), entries.Index(i).Index(1).String()
		if data, err := base64.StdEncoding.DecodeString(text); err == nil {
			found[strings.TrimPrefix(key, s.prefix)] = data
		}
	}
	return found
}

func (s pageStorage) put(key string, data []byte) error {
	switch s.Call("writeStorage", s.prefix+key, base64.StdEncoding.EncodeToString(data)).String() {
	case "full":
		return syscall.ENOSPC
	case "blocked":
		return iofs.ErrPermission
	}
	return nil
}

func (s pageStorage) remove(key string) { s.Call("writeStorage", s.prefix+key, nil) }

// callback makes a JavaScript function that lasts as long as the page. It must not block.
func callback(call func(args []js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		call(args)
		return nil
	})
}
