package ldtk

import "encoding/json"

// The x types are the parts of a file that a game needs. LDtk writes what it can work out itself under names that start with __.

type xProject struct {
	JSONVersion     string
	DefaultGridSize int
	xWorld
	Worlds []xWorld
	Defs   struct {
		Layers   []xLayerDef
		Entities []xEntityDef
		Tilesets []xTileset
	}
}

type xWorld struct {
	WorldLayout string
	Levels      []xLevel
}

type xLayerDef struct {
	UID                              int
	ParallaxFactorX, ParallaxFactorY float64
	TilePivotX, TilePivotY           float64
	IntGridValues                    []struct {
		Value             int
		Identifier, Color string
	}
}

type xEntityDef struct {
	UID            int
	TileRenderMode string
}

type xTileset struct {
	UID                                          int
	Identifier, RelPath                          string
	PxWid, PxHei, TileGridSize, Spacing, Padding int
	EnumTags                                     []struct {
		EnumValueID string
		TileIDs     []int
	}
	CustomData []struct {
		TileID int
		Data   string
	}
}

type xLevel struct {
	Identifier, IID                          string
	UID                                      int
	WorldX, WorldY, WorldDepth, PxWid, PxHei int
	ExternalRelPath, BgRelPath               string
	BgColor                                  string `json:"__bgColor"`
	BgPos                                    *struct {
		TopLeftPx, Scale [2]float64
		CropRect         [4]float64
	} `json:"__bgPos"`
	Neighbours []struct {
		LevelIID, Dir string
		LevelUID      int
	} `json:"__neighbours"`
	FieldInstances []xField
	LayerInstances []xLayer
}

type xLayer struct {
	Identifier                string   `json:"__identifier"`
	Type                      string   `json:"__type"`
	Columns                   int      `json:"__cWid"`
	Rows                      int      `json:"__cHei"`
	GridSize                  int      `json:"__gridSize"`
	Opacity                   *float64 `json:"__opacity"`
	OffsetX                   float64  `json:"__pxTotalOffsetX"`
	OffsetY                   float64  `json:"__pxTotalOffsetY"`
	Tileset                   *int     `json:"__tilesetDefUid"`
	LayerDefUID               int
	Visible                   *bool
	IntGridCSV                []int
	GridTiles, AutoLayerTiles []xTile
	EntityInstances           []xEntity
}

type xTile struct {
	Px, Src [2]int
	F       int
	A       *float64
}

type xEntity struct {
	Identifier     string     `json:"__identifier"`
	Pivot          [2]float64 `json:"__pivot"`
	Tile           *xRect     `json:"__tile"`
	IID            string
	DefUID         int
	Px             [2]float64
	Width, Height  float64
	FieldInstances []xField
}

type xRect struct{ TilesetUID, X, Y, W, H int }

type xField struct {
	Identifier string          `json:"__identifier"`
	Value      json.RawMessage `json:"__value"`
}
