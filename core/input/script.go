package input

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// A Script gives, for some frames, the buttons that pad 0 holds from then on.
type Script map[int64]gfx.Buttons

// ReadScript reads lines such as "120 right a". A "#" starts a comment.
func ReadScript(path string) (Script, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Decode(path, data)
	}
	if err != nil {
		return nil, err
	}
	script, number, last := Script{}, 0, int64(-1)
	for line := range strings.Lines(string(data)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(strings.ToLower(line))
		if len(words) == 0 {
			continue
		}
		place := path + ":" + strconv.Itoa(number)
		frame, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil || frame <= last {
			return nil, textfile.Errorf(place, "a line starts with a frame number above the last line's, not %q", words[0])
		}
		script[frame], last = 0, frame
		for _, word := range words[1:] {
			bit := slices.Index(ButtonNames[:], word)
			if bit < 0 {
				return nil, textfile.Errorf(place, "%q is no button; they are %s", word, strings.Join(ButtonNames[:], " "))
			}
			script[frame] |= 1 << bit
		}
	}
	return script, nil
}
