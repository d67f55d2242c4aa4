package tiled

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

// The x types are a file's contents. Most fields are spelled alike in XML and
// JSON; where the two differ, each has its own field and a method joins them.

type xMap struct {
	Orientation     string      `xml:"orientation,attr" json:"orientation"`
	RenderOrder     string      `xml:"renderorder,attr" json:"renderorder"`
	Class           string      `xml:"class,attr" json:"class"`
	Width           int         `xml:"width,attr" json:"width"`
	Height          int         `xml:"height,attr" json:"height"`
	TileWidth       int         `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight      int         `xml:"tileheight,attr" json:"tileheight"`
	HexSideLength   int         `xml:"hexsidelength,attr" json:"hexsidelength"`
	StaggerAxis     string      `xml:"staggeraxis,attr" json:"staggeraxis"`
	StaggerIndex    string      `xml:"staggerindex,attr" json:"staggerindex"`
	Infinite        bool        `xml:"infinite,attr" json:"infinite"`
	BackgroundColor string      `xml:"backgroundcolor,attr" json:"backgroundcolor"`
	ParallaxOriginX float64     `xml:"parallaxoriginx,attr" json:"parallaxoriginx"`
	ParallaxOriginY float64     `xml:"parallaxoriginy,attr" json:"parallaxoriginy"`
	Properties      xProperties `xml:"properties>property" json:"properties"`
	Tilesets        []xTileset  `xml:"tileset" json:"tilesets"`
	Layers          []xLayer    `xml:",any" json:"layers"`
}

type xTileset struct {
	FirstID         int    `xml:"firstgid,attr" json:"firstgid"`
	Source          string `xml:"source,attr" json:"source"`
	Name            string `xml:"name,attr" json:"name"`
	TileWidth       int    `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight      int    `xml:"tileheight,attr" json:"tileheight"`
	Margin          int    `xml:"margin,attr" json:"margin"`
	Spacing         int    `xml:"spacing,attr" json:"spacing"`
	Columns         int    `xml:"columns,attr" json:"columns"`
	ObjectAlignment string `xml:"objectalignment,attr" json:"objectalignment"`
	RenderSize      string `xml:"tilerendersize,attr" json:"tilerendersize"`
	FillMode        string `xml:"fillmode,attr" json:"fillmode"`
	Offset          struct {
		X int `xml:"x,attr" json:"x"`
		Y int `xml:"y,attr" json:"y"`
	} `xml:"tileoffset" json:"tileoffset"`
	Tiles xTiles `xml:"tile" json:"tiles"`
	xPictured
}

type xTile struct {
	ID         int         `xml:"id,attr" json:"id"`
	X          int         `xml:"x,attr" json:"x"`
	Y          int         `xml:"y,attr" json:"y"`
	Width      int         `xml:"width,attr" json:"width"`
	Height     int         `xml:"height,attr" json:"height"`
	Properties xProperties `xml:"properties>property" json:"properties"`
	Shapes     xLayer      `xml:"objectgroup" json:"objectgroup"`
	Animation  []struct {
		TileID   int `xml:"tileid,attr" json:"tileid"`
		Duration int `xml:"duration,attr" json:"duration"`
	} `xml:"animation>frame" json:"animation"`
	xClassed
	xPictured
}

// xClassed is a class, which every release of Tiled but 1.9 saves as "type".
type xClassed struct {
	Type  string `xml:"type,attr" json:"type"`
	Class string `xml:"class,attr" json:"class"`
}

func (c xClassed) class() string { return cmp.Or(c.Class, c.Type) }

type xPictured struct {
	XMLImage struct {
		Source      string    `xml:"source,attr"`
		Transparent string    `xml:"trans,attr"`
		Data        *struct{} `xml:"data"`
	} `xml:"image" json:"-"`
	JSONImage       string `xml:"-" json:"image"`
	JSONTransparent string `xml:"-" json:"transparentcolor"`
}

type picture struct {
	file, transparent string
	embedded          bool
}

func (p xPictured) picture() (_ picture, present bool) {
	file := cmp.Or(p.XMLImage.Source, p.JSONImage)
	embedded := p.XMLImage.Data != nil || strings.HasPrefix(file, "data:")
	return picture{file, cmp.Or(p.XMLImage.Transparent, p.JSONTransparent), embedded}, file != "" || embedded
}

type xLayer struct {
	XMLName    xml.Name    `json:"-"`
	JSONType   string      `xml:"-" json:"type"`
	Name       string      `xml:"name,attr" json:"name"`
	Visible    *bool       `xml:"visible,attr" json:"visible"`
	Opacity    *float64    `xml:"opacity,attr" json:"opacity"`
	Tint       string      `xml:"tintcolor,attr" json:"tintcolor"`
	DrawOrder  string      `xml:"draworder,attr" json:"draworder"`
	BlendMode  string      `xml:"mode,attr" json:"mode"`
	OffsetX    float64     `xml:"offsetx,attr" json:"offsetx"`
	OffsetY    float64     `xml:"offsety,attr" json:"offsety"`
	ParallaxX  *float64    `xml:"parallaxx,attr" json:"parallaxx"`
	ParallaxY  *float64    `xml:"parallaxy,attr" json:"parallaxy"`
	RepeatX    bool        `xml:"repeatx,attr" json:"repeatx"`
	RepeatY    bool        `xml:"repeaty,attr" json:"repeaty"`
	Properties xProperties `xml:"properties>property" json:"properties"`
	Objects    []xObject   `xml:"object" json:"objects"`
	Layers     []xLayer    `xml:",any" json:"layers"`
	xPictured

	// A finite layer is its own one chunk.
	xChunk
	XMLData struct {
		Encoding    string   `xml:"encoding,attr"`
		Compression string   `xml:"compression,attr"`
		Chunks      []xChunk `xml:"chunk"`
		xCells
	} `xml:"data" json:"-"`
	JSONEncoding    string   `xml:"-" json:"encoding"`
	JSONCompression string   `xml:"-" json:"compression"`
	JSONChunks      []xChunk `xml:"-" json:"chunks"`
}

type xChunk struct {
	X        int             `xml:"x,attr" json:"x"`
	Y        int             `xml:"y,attr" json:"y"`
	Width    int             `xml:"width,attr" json:"width"`
	Height   int             `xml:"height,attr" json:"height"`
	JSONData json.RawMessage `xml:"-" json:"data"`
	xCells
}

type xCells struct {
	XMLText  []byte `xml:",chardata" json:"-"`
	XMLTiles []struct {
		ID uint32 `xml:"gid,attr"`
	} `xml:"tile" json:"-"`
}

// xObject uses pointers where an absent value means the template's.
type xObject struct {
	ID         int         `xml:"id,attr" json:"id"`
	Template   string      `xml:"template,attr" json:"template"`
	Name       *string     `xml:"name,attr" json:"name"`
	X          float64     `xml:"x,attr" json:"x"`
	Y          float64     `xml:"y,attr" json:"y"`
	Width      *float64    `xml:"width,attr" json:"width"`
	Height     *float64    `xml:"height,attr" json:"height"`
	Rotation   *float64    `xml:"rotation,attr" json:"rotation"`
	Tile       *uint32     `xml:"gid,attr" json:"gid"`
	Visible    *bool       `xml:"visible,attr" json:"visible"`
	Properties xProperties `xml:"properties>property" json:"properties"`
	Point      xMark       `xml:"point" json:"point"`
	Ellipse    xMark       `xml:"ellipse" json:"ellipse"`
	Capsule    xMark       `xml:"capsule" json:"capsule"`
	Polygon    xPoints     `xml:"polygon" json:"polygon"`
	Polyline   xPoints     `xml:"polyline" json:"polyline"`
	Text       *struct {
		Text string `xml:",chardata" json:"text"`
	} `xml:"text" json:"text"`
	xClassed
}

type xTemplate struct {
	Tileset *xTileset `xml:"tileset" json:"tileset"`
	Object  *xObject  `xml:"object" json:"object"`
}

type xProperty struct {
	Name       string          `xml:"name,attr" json:"name"`
	XMLValue   *string         `xml:"value,attr" json:"-"`
	XMLText    string          `xml:",chardata" json:"-"`
	XMLType    string          `xml:"type,attr" json:"-"`
	XMLMembers []xProperty     `xml:"properties>property" json:"-"`
	XMLItems   []xProperty     `xml:"item" json:"-"`
	JSONValue  json.RawMessage `xml:"-" json:"value"`
}

// Before Tiled 1.2, JSON had these two lists as objects, with each name or id as a key.
type (
	xProperties []xProperty
	xTiles      []xTile
)

func (p *xProperties) UnmarshalJSON(data []byte) error {
	var byName map[string]json.RawMessage
	if json.Unmarshal(data, &byName) != nil {
		return json.Unmarshal(data, (*[]xProperty)(p))
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*p = append(*p, xProperty{Name: name, JSONValue: byName[name]})
	}
	return nil
}

func (t *xTiles) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]xTile)(t))
	}
	var byID map[int]xTile
	err := json.Unmarshal(data, &byID)
	for id, tile := range byID { // They are sorted later.
		tile.ID = id
		*t = append(*t, tile)
	}
	return err
}

// xMark is true in JSON, and an empty element in XML.
type xMark bool

func (m *xMark) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	*m = true
	return decoder.Skip()
}

// xPoints is a list of objects in JSON, and "x,y x,y" in XML.
type xPoints []tilemap.Point

func (p *xPoints) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	*p = xPoints{}
	for pair := range strings.FieldsSeq(element.Points) {
		var vertex tilemap.Point
		if _, err := fmt.Sscanf(pair, "%g,%g", &vertex.X, &vertex.Y); err != nil {
			return fmt.Errorf("%q is not a point", pair)
		}
		*p = append(*p, vertex)
	}
	return nil
}

func describeXMLError(err error) string {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return "not valid XML: " + syntax.Msg
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return fmt.Sprintf("%q is not a value that this attribute can have", number.Num)
	}
	if errors.Is(err, io.EOF) {
		return "the file has no XML in it"
	}
	return err.Error()
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
