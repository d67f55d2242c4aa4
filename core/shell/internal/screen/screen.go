// Package screen draws what the console itself shows: crash screens, and panels over a game.
//
// It draws with the reference rasterizer in the core's own process, so a crash
// screen needs neither the VM nor a living gfx plugin to be saved as a screenshot.
package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	margin = 10
	// header and footer are the heights of a crash screen's bands.
	header, footer = 36, 20
	columns        = (gfx.Width - 2*margin) / gfx.CharWidth

	white       = 0xFFFFFF
	ink         = 0x101018
	amber       = 0xFFC848
	transparent = 0xFF00FF
)

// A style tells the two crash screens apart at a glance.
type style struct {
	title, blame, goOn      string
	back, band, accent, dim int64
}

var styles = map[fault.Class]style{
	fault.Trap:  {"TRAP", "The game has stopped.", "restart", 0x181C38, 0x283060, amber, 0x98A8D8},
	fault.Panic: {"PANIC", "The game is not at fault.", "resume", 0x301018, 0x581C28, 0xFF7868, 0xD8A0A0},
}

// Crash draws the screen for a fault. If the game can't be resumed, it offers a restart.
func Crash(f *fault.Fault, resumable bool) *gfx.Frame {
	look := styles[f.Class()]
	if !resumable {
		look.goOn = "restart"
	}
	canvas := gfx.NewCanvas()
	canvas.Clear(look.back)
	canvas.FillRect(0, 0, gfx.Width, header, look.band)
	canvas.FillRect(0, header, gfx.Width, 1, look.accent)
	canvas.TextScaled(look.title, margin, 4, look.accent, 3)
	beside := int64(margin + 3*gfx.TextWidth(look.title) + 8)
	canvas.Text(string(f.Code), beside, 7, white)
	canvas.Text(look.blame, beside, 20, look.dim)
	frame := fmt.Sprintf("frame %d", f.Frame)
	canvas.Text(frame, int64(gfx.Width-margin-gfx.TextWidth(frame)), 7, look.dim)

	const room = (gfx.Height - header - footer - 16) / gfx.LineHeight
	message := fit(wrap(f.Message), room/2+1)
	y := write(canvas, message, header+7, white)
	details := f.Places()
	if f.Plugin != "" {
		details = append([]string{"domain  " + f.Domain, "plugin  " + f.Plugin}, f.Stderr...)
		// A Go stack trace is for the report.
		if trace := slices.IndexFunc(details, func(line string) bool { return strings.HasPrefix(line, "goroutine ") }); trace >= 0 {
			details = details[:trace]
		}
	}
	write(canvas, fit(details, room-len(message)), y+6, look.dim)

	drawChoices(canvas, look, look.goOn, "quit")
	return canvas.Frame()
}

// Question draws one that the player answers with yes or no.
func Question(text string) *gfx.Frame {
	look, canvas := styles[fault.Trap], gfx.NewCanvas()
	canvas.Clear(look.back)
	lines := fit(wrap(text), (gfx.Height-footer-2*margin)/gfx.LineHeight)
	write(canvas, lines, int64(gfx.Height-footer-len(lines)*gfx.LineHeight)/2, white)
	drawChoices(canvas, look, "yes", "no")
	return canvas.Frame()
}

func drawChoices(canvas *gfx.Canvas, look style, onStart, onSelect string) {
	canvas.FillRect(0, gfx.Height-footer, gfx.Width, footer, look.band)
	x := int64(margin)
	for _, choice := range [][2]string{{"Enter / Start", onStart}, {"Esc / Select", onSelect}} {
		width := int64(gfx.TextWidth(choice[0])) + 7
		canvas.FillRect(x, gfx.Height-footer+4, width, 12, look.accent)
		canvas.Text(choice[0], x+4, gfx.Height-footer+6, ink)
		canvas.Text(choice[1], x+width+5, gfx.Height-footer+6, white)
		x += width + int64(gfx.TextWidth(choice[1])) + 22
	}
}

// Panels is what may lie over a running game.
type Panels struct {
	Stats   string // at the top left
	Notice  string // at the top right
	Problem string // along the bottom: why a rebuild failed
}

// Draw gives the panels as an overlay, or nil if there are none.
func (p Panels) Draw() *gfx.Frame {
	if p == (Panels{}) {
		return nil
	}
	canvas := gfx.NewCanvas()
	canvas.Clear(transparent)
	if p.Stats != "" {
		label(canvas, p.Stats, 2, 0x88F0A8)
	}
	if p.Notice != "" {
		label(canvas, p.Notice, int64(gfx.Width-gfx.TextWidth(p.Notice)-7), amber)
	}
	if p.Problem != "" {
		drawProblem(canvas, p.Problem, gfx.Height)
	}
	return canvas.Frame()
}

// WithProblem gives a crash screen with a failed rebuild on it, clear of its keys.
func WithProblem(crash *gfx.Frame, problem string) *gfx.Frame {
	canvas := gfx.NewCanvas()
	*canvas.Frame() = *crash
	if problem != "" {
		drawProblem(canvas, problem, gfx.Height-footer)
	}
	return canvas.Frame()
}

func drawProblem(canvas *gfx.Canvas, problem string, bottom int64) {
	look, lines := styles[fault.Panic], fit(wrap(problem), 8)
	top := bottom - int64(len(lines)*gfx.LineHeight+8)
	canvas.FillRect(0, top, gfx.Width, bottom-top, look.back)
	canvas.FillRect(0, top, gfx.Width, 1, look.accent)
	write(canvas, lines, top+5, white)
}

func label(canvas *gfx.Canvas, text string, x, color int64) {
	canvas.FillRect(x, 2, int64(gfx.TextWidth(text)+5), int64((strings.Count(text, "\n")+1)*gfx.LineHeight+3), ink)
	canvas.TextV2(text, x+3, 4, color)
}

func write(canvas *gfx.Canvas, lines []string, y, color int64) (below int64) {
	for _, line := range lines {
		text := []rune(strings.ReplaceAll(wire.PrintableLine(line), "\t", "  "))
		if len(text) > columns {
			text = append(text[:columns-3], []rune("...")...)
		}
		canvas.TextV2(string(text), margin, y, color)
		y += gfx.LineHeight
	}
	return y
}

func fit(lines []string, room int) []string {
	if len(lines) <= room {
		return lines
	}
	return append(lines[:room-1:room-1], "...")
}

// wrap breaks text into lines of the screen's width, at spaces where it can.
func wrap(text string) []string {
	const moreThanFits = 4096
	var lines []string
	for paragraph := range strings.SplitSeq(wire.Printable(text[:min(len(text), moreThanFits)]), "\n") {
		rest := []rune(paragraph)
		for len(rest) > columns {
			end := columns
			for end > 0 && rest[end] != ' ' {
				end--
			}
			next := end + 1
			if end == 0 {
				end, next = columns, columns
			}
			lines, rest = append(lines, string(rest[:end])), rest[next:]
		}
		lines = append(lines, string(rest))
	}
	return lines
}
