package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strconv"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
)

func (v visit) key(kind proto.InputDispatchKeyEventType, code string) {
	v.t.Helper()
	// The browser scrolls by the virtual key, and the page reads the code.
	virtual := map[string]int{"Enter": 13, "Space": 32, "ArrowDown": 40}[code]
	v.must(proto.InputDispatchKeyEvent{Type: kind, Code: code, Key: code, WindowsVirtualKeyCode: virtual}.Call(v))
}

func (v visit) press(code string) {
	v.t.Helper()
	v.key(proto.InputDispatchKeyEventTypeKeyDown, code)
	v.key(proto.InputDispatchKeyEventTypeKeyUp, code)
}

func (v visit) resize(width, height int, density float64, isPhone bool) {
	v.must(v.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: density, Mobile: isPhone}))
	v.must(proto.EmulationSetTouchEmulationEnabled{Enabled: isPhone}.Call(v))
}

// box gives an element's place, in CSS pixels.
func (v visit) box(selector string) (box image.Rectangle) {
	place := v.eval(`["left", "top", "right", "bottom"].map((side) => Math.round(document.querySelector("` + selector + `").getBoundingClientRect()[side]))`)
	_, err := fmt.Sscanf(place, "%d,%d,%d,%d", &box.Min.X, &box.Min.Y, &box.Max.X, &box.Max.Y)
	v.must(err)
	return box
}

const printsInput = `
for index from 0 until 2 {
    let pad = Input.pad(index);
    if pad.down().pressed() { Log.print("\{index} down"); }
    if pad.right().pressed() { Log.print("\{index} right"); }
    if pad.a().pressed() { Log.print("\{index} a"); }
    if pad.a().released() { Log.print("\{index} no a"); }
}
if Input.touch().button().pressed() { Log.print("touch \{Input.touch().x()} \{Input.touch().y()}"); }
if System.frame() == 0 { Log.print("ready"); }`

func TestWebTakesKeysMouseAndGamepadsInAFrame(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("input", printsInput)
	s.write("host.html", `<body style="margin: 0; height: 5000px"><iframe src="input/" width="640" height="360" style="border: 0"></iframe>`)
	v := s.newVisit(`navigator.getGamepads = () => top.pads ?? []`)
	v.must(v.Navigate(s.address + "host.html"))
	v.awaitLine("ready")
	v.must(v.Mouse.MoveTo(proto.Point{X: 201, Y: 101}))
	v.must(v.Mouse.Click(proto.InputMouseButtonLeft, 1))
	v.awaitLine("touch 100 50")
	for _, code := range []string{"Space", "ArrowDown", "KeyZ"} {
		v.press(code)
	}
	v.awaitLine("0 down")
	v.awaitLine("0 no a")
	v.eval(`top.pads = [null, { index: 1, axes: [0.9, 0], buttons: [] }, { index: 2, axes: [], buttons: [{ pressed: true }] }]`)
	v.awaitLine("0 right")
	v.awaitLine("1 a")
	if scrolled := v.eval("scrollY"); scrolled != "0" {
		t.Errorf("the page around the game scrolled by %s", scrolled)
	}

	v.must(v.Mouse.MoveTo(proto.Point{X: 625, Y: 15}))
	v.must(v.Mouse.Click(proto.InputMouseButtonLeft, 1))
	v.must(v.Wait(rod.Eval(`() => document.fullscreenElement !== null`)))
}

func TestWebTouchPadFitsAPhone(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("input", printsInput)
	for _, size := range []image.Point{{390, 844}, {844, 390}, {320, 568}, {568, 320}} {
		v := s.newVisit()
		v.resize(size.X, size.Y, 2, true)
		v.open("input/", "playing").awaitLine("ready")
		boxes := []image.Rectangle{v.box("#cross")}
		for _, button := range []string{"a", "b", "x", "y", "l", "r", "start", "select"} {
			boxes = append(boxes, v.box("[data-button="+button+"]"))
		}
		for _, box := range boxes {
			if !box.In(image.Rectangle{Max: size}) || box.Dy() < 24 || box.Overlaps(v.box("canvas")) {
				t.Errorf("at %v a control lies at %v, and the game at %v", size, box, v.box("canvas"))
			}
		}
		cross, a := boxes[0], boxes[1]
		v.must(v.Touch.Start(
			&proto.InputTouchPoint{X: float64(cross.Max.X - 10), Y: float64(cross.Min.Y + cross.Dy()/2), ID: new(1.0)},
			&proto.InputTouchPoint{X: float64(a.Min.X + a.Dx()/2), Y: float64(a.Min.Y + a.Dy()/2), ID: new(2.0)}))
		v.must(v.Touch.End())
		v.awaitLine("0 no a")
		if got := v.lines()["log"]; !slices.Contains(got, "0 right") || len(got) != 4 {
			t.Errorf("at %v two fingers gave %q", size, got)
		}
		s.must(v.Close())
	}
}

func TestWebPixelsAreCrispAtAnyDensity(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("stripes", `for x from 0 until 320 { Gfx.fill_rect(x, 0, 1, 180, if x % 2 == 0 { 0xFF0000 } else { 0x00FF00 }); }`)
	v := s.newVisit()
	for _, each := range []struct {
		width, height int
		density       float64
		scale         int
	}{{640, 360, 1, 2}, {1001, 703, 1, 3}, {999, 701, 1.25, 3}, {1111, 777, 1.5, 5}, {412, 500, 2.625, 3}} {
		v.resize(each.width, each.height, each.density, false)
		shot, err := v.open("stripes/?frames=1", "stopped").Screenshot(false, nil)
		v.must(err)
		picture, err := png.Decode(bytes.NewReader(shot))
		v.must(err)
		runs := map[string]int{} // how many stripes have each colour and width
		for x, y, length := 0, picture.Bounds().Dy()/2, 1; x < picture.Bounds().Dx(); x, length = x+1, length+1 {
			if red, green, _, _ := picture.At(x, y).RGBA(); picture.At(x, y) != picture.At(x+1, y) {
				if red+green > 0 {
					runs[fmt.Sprint(red>>8, green>>8, length)]++
				}
				length = 0
			}
		}
		if len(runs) != 2 || runs[fmt.Sprint(255, 0, each.scale)] != 160 || runs[fmt.Sprint(0, 255, each.scale)] != 160 {
			t.Errorf("%+v: the stripes, as red, green and width: %v", each, runs)
		}
	}
}

func TestWebRunsAtSixtyHertzAndPausesWhenHidden(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("count", `Log.print("\{System.frame()}");`)
	// The test is the display: a hidden tab is one that gets no refresh.
	v := s.newVisit(`let now = 0, next; requestAnimationFrame = (call) => { next = call };
		globalThis.refresh = (times, gap) => { while (times--) next(now += gap) }`)
	v.open("count/", "playing").awaitLine("0")
	v.lines()
	for _, each := range []struct {
		script      string
		least, most int
	}{{"refresh(1440, 1000 / 144)", 599, 601}, {"refresh(1, 60000)", 0, 1}, {"refresh(60, 1000 / 60)", 60, 61}} {
		v.eval(each.script)
		if frames := len(v.lines()["log"]); frames < each.least || frames > each.most {
			t.Errorf("%s gave %d frames", each.script, frames)
		}
	}
}

func TestWebSoundStartsAtTheFirstGesture(t *testing.T) {
	t.Parallel()
	sink := pulse.New(t)
	s := newSite(newMachine(t), sink.Env()...)
	s.bundle("tone", `Audio.tone(0, Wave.Square, 375.0, 2, 200); Log.print("\{System.frame()}");`)
	s.run(0, "bundle", "games/tone", "-o", "tone.html")
	v := s.newVisit(`const made = AudioWorkletNode; AudioWorkletNode = class extends made { constructor(...all) { super(...all); console.log("worklet") } }`)
	v.open("file://"+s.path("tone.html"), "playing").awaitLine("30")
	before := sink.Now()
	if slices.Max(append(sink.Since(0)[:2*before], 0)) > 0 {
		t.Error("there was sound before any gesture")
	}
	v.press("KeyZ")
	v.awaitLine("worklet")
	sink.AwaitSound(before)
}

// The page's own queue, between a simulated display and a simulated device, for two minutes.
func TestWebSoundHasNoGapsThoughTheClocksDiffer(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("idle", "")
	v := s.newVisit().open("idle/?frames=0", "stopped")
	for _, period := range []int{128, 480, 1024, 4096} {
		for _, speed := range []float64{0.998, 1, 1.002} {
			result, err := v.Eval(`(period, speed) => {
				const queue = new SampleQueue(2400 + period), frame = new Int16Array(1600).fill(8192), out = [0, 1].map(() => new Float32Array(128));
				let written = 0, seed = 1, gaps = 0, started = false, longest = 0;
				for (let now = 0; now < 120 * 48000; now += period) {
					// A frame comes up to a whole frame late.
					while ((written + (seed = seed * 16807 % 2147483647) % 800) / speed < now) { queue.write(frame); written += 800; }
					for (let done = 0; done < period; done += 128) {
						const part = out.map((side) => side.subarray(0, Math.min(128, period - done)));
						queue.read(part);
						for (const sample of part[0]) if (sample === 0.25) started = true; else if (started) gaps++;
					}
					longest = Math.max(longest, queue.written - queue.position);
				}
				return started && gaps === 0 ? longest : -gaps;
			}`, period, speed)
			v.must(err)
			if delay, _ := strconv.ParseFloat(result.Value.String(), 64); delay <= 0 || delay > float64(4800+2*period) {
				t.Errorf("with a period of %d at the speed %v: %v samples of delay, or if negative of gaps", period, speed, delay)
			}
		}
	}
}

func TestWebTakesKeysTextAndTheWheel(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("typing", `
if Input.key(Key.LeftBracket).pressed() { Log.print("bracket"); }
if Input.typed() != "" { Log.print("typed \{Input.typed()}"); }
if Input.mouse().wheel() != 0 { Log.print("wheel \{Input.mouse().wheel()}"); }
if Input.mouse().right().pressed() { Log.print("right"); }`)
	v := s.newVisit().open("typing/", "playing")
	// A German keyboard has this letter where a US one has a bracket.
	v.must(proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyDown, Code: "BracketLeft", Key: "ü"}.Call(v))
	v.awaitLine("bracket")
	v.awaitLine("typed ü")
	middle := v.box("canvas").Size().Div(2).Add(v.box("canvas").Min)
	v.must(v.Mouse.MoveTo(proto.Point{X: float64(middle.X), Y: float64(middle.Y)}))
	v.must(v.Mouse.Scroll(0, -200, 1))
	v.awaitLine("wheel 2")
	v.must(v.Mouse.Click(proto.InputMouseButtonRight, 1))
	v.awaitLine("right")
}
