package importer_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// onlyPayload imports a project that has one asset.
func onlyPayload(t *testing.T, p project, settings importer.Settings) []byte {
	t.Helper()
	result := p.mustImport(t, map[string]importer.Settings{"face": settings})
	reader, err := pack.Open(bytes.NewReader(result.Pack), int64(len(result.Pack)))
	if err != nil || reader.Len() != 1 {
		t.Fatalf("the assets are %v (%v)", result.Assets, err)
	}
	return result.Pack[int64(len(result.Pack))-reader.Entry(1).Size:]
}

func canvasWithFont(t *testing.T, payload []byte) *gfx.Canvas {
	t.Helper()
	canvas := gfx.NewCanvas()
	if err := canvas.PutAsset(1, payload); err != nil {
		t.Fatal(err)
	}
	canvas.Font(1)
	return canvas
}

func TestOutlineFontLooksAsXImageDrawsIt(t *testing.T) {
	const text = "Śg&Жω@"
	payload := onlyPayload(t, project{"assets/face.ttf": string(goregular.TTF)}, importer.Settings{Size: new(24)})
	canvas := canvasWithFont(t, payload)
	canvas.TextV2(text, 5, 5, 0xFFFFFF)

	parsed, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 24, DPI: 72})
	want := image.NewGray(canvas.Frame().Bounds())
	drawer := font.Drawer{Dst: want, Src: image.White, Face: face, Dot: fixed.P(5, 5+face.Metrics().Ascent.Round())}
	for _, character := range text {
		drawer.DrawString(string(character))
		drawer.Dot.X = fixed.I(drawer.Dot.X.Round())
	}
	for i, pixel := range canvas.Frame() {
		// The two cut curves into lines at different places.
		if _, green, _ := pixel.Channels(); max(green, want.Pix[i])-min(green, want.Pix[i]) > 48 {
			t.Fatalf("pixel (%d, %d) is %d, and x/image has %d", i%gfx.Width, i/gfx.Width, green, want.Pix[i])
		}
	}
	if width, _ := canvas.TextSize(text, 0); int(width) != drawer.Dot.X.Round()-5 {
		t.Errorf("the text is %d wide, and x/image's pen ends at %v", width, drawer.Dot.X)
	}
	if sum := crc32.ChecksumIEEE(payload); sum != 0xbdb28c91 {
		t.Errorf("the payload's checksum is %#x: it must be the same on every machine", sum)
	}
}

func TestBMFontIsTheSameInEachForm(t *testing.T) {
	page := image.NewGray(image.Rect(0, 0, 4, 2))
	copy(page.Pix, []byte{255, 0, 255, 255, 0, 255, 0, 0})
	var file bytes.Buffer
	if err := png.Encode(&file, page); err != nil {
		t.Fatal(err)
	}
	text := "info face=\"a char\"\ncommon lineHeight=5\npage id=0 file=\"face.png\"\nchars count=2\n" +
		"char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=1 xadvance=4 page=0 chnl=15\r\n" +
		"char id=26085 x=2 y=0 width=2 height=1 xoffset=-1 yoffset=0 xadvance=3 page=0 chnl=15\nkerning first=65 second=26085 amount=1\n"
	xml := `<font><common lineHeight="5"/><pages><page id="0" file="face.png"/></pages><chars count="2">
		<char id="65" x="0" y="0" width="2" height="2" yoffset="1" xadvance="4"/>
		<char id="26085" x="2" y="0" width="2" height="1" xoffset="-1" xadvance="3"/></chars>
		<kernings><kerning first="65" second="26085" amount="1"/></kernings></font>`
	halves := func(values ...int16) string {
		packed, _ := binary.Append(nil, binary.LittleEndian, values)
		return string(packed)
	}
	packed := "BMF\x03\x02" + halves(2, 0, 5) + "\x03" + halves(9, 0) + "face.png\x00" +
		"\x04" + halves(40, 0, 65, 0, 0, 0, 2, 2, 0, 1, 4, 15<<8, 26085, 0, 2, 0, 2, 1, -1, 0, 3, 15<<8) +
		"\x05" + halves(10, 0, 65, 0, 26085, 0, 1)
	files := project{"assets/face.png": file.String()}
	for _, form := range []string{text, xml, packed} {
		canvas := canvasWithFont(t, onlyPayload(t, files.with("assets/face.fnt", form), importer.Settings{}))
		canvas.TextV2("A日\nA", 0, 0, 0xFF0000)
		var red []image.Point
		for i, pixel := range canvas.Frame() {
			if pixel == gfx.RGB(0xFF0000) {
				red = append(red, image.Pt(i%gfx.Width, i/gfx.Width))
			}
		}
		if want := []image.Point{{4, 0}, {5, 0}, {0, 1}, {1, 2}, {0, 6}, {1, 7}}; !slices.Equal(red, want) {
			t.Errorf("%.10q paints %v, want %v", form, red, want)
		}
	}
	for cause, form := range map[string]string{
		"not a BMFont":         "hello",
		"truncated":            packed[:len(packed)-1],
		"lies outside":         strings.Replace(text, "x=2", "x=3", 1),
		"not a whole number":   strings.Replace(text, "x=2", "x=two", 1),
		`its page "gone.png"`:  strings.Replace(text, "face.png", "gone.png", 1),
		"outside the project":  strings.Replace(text, "face.png", "../../face.png", 1),
		"line height is 99999": strings.Replace(text, "Height=5", "Height=99999", 1),
	} {
		files.with("assets/other.fnt", form).wantError(t, nil, "assets/other.fnt", cause)
	}
}

func TestFontSettings(t *testing.T) {
	files := project{"assets/face.ttf": string(goregular.TTF)}
	if raw := onlyPayload(t, files, importer.Settings{Raw: new(true)}); !bytes.Equal(raw, goregular.TTF) {
		t.Error("a raw font isn't its file's bytes")
	}
	some := map[string]importer.Settings{"face": {Characters: new("ab日")}}
	if result := files.mustImport(t, some); len(result.Pack) > 10_000 || len(result.Warnings) != 1 ||
		!strings.Contains(result.Warnings[0].Message, "日") {
		t.Errorf("a font of two characters takes %d bytes, with the warnings %v", len(result.Pack), result.Warnings)
	}
	files.wantError(t, map[string]importer.Settings{"face": {Size: new(0)}}, "must be 1 to 128")
	files.wantError(t, map[string]importer.Settings{"face": {Size: new(9), Raw: new(true)}}, "not a TTF or OTF font")
	files.with("assets/face.ttf", string(goregular.TTF[:5000])).wantError(t, nil, "assets/face.ttf", "not a TrueType or OpenType font")
}

func TestDamagedFontIsAnErrorAtWorst(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 1)), 0
	settings := map[string]importer.Settings{"face": {Characters: new("Aé&Ж")}}
	for range 300 {
		damaged := slices.Clone(goregular.TTF)
		for range 200 {
			damaged[random.IntN(len(damaged))>>random.IntN(3)] = byte(random.Uint32())
		}
		if _, err := (project{"assets/face.ttf": string(damaged)}).tryImport(new(importer.Importer), settings); err != nil {
			if refused++; !strings.Contains(err.Error(), "assets/face.ttf") {
				t.Fatalf("the error doesn't name the file: %v", err)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
