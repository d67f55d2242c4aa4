package assets_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The ids in samplePack.
const (
	broken = iota + 1
	cave
	hero
	jump
	notes
	ruin
	town
	rock
)

func samplePack(t testing.TB) []byte {
	data, err := pack.Write([]pack.Asset{
		{Name: "broken", Kind: pack.Image, Payload: []byte("intact")},
		{Name: "cave", Kind: pack.Map, Needs: []int64{hero, rock}, Payload: []byte("cave")},
		{Name: "hero", Kind: pack.Image, Preload: true, Payload: []byte("hero")},
		{Name: "jump", Kind: pack.Sound, Payload: []byte("boing")},
		{Name: "notes", Kind: pack.Data, Preload: true, Payload: []byte("0123456789")},
		{Name: "ruin", Kind: pack.Map, Needs: []int64{broken, rock}, Payload: []byte("ruin")},
		{Name: "town", Kind: pack.Map, Needs: []int64{rock}, Payload: []byte("town")},
		{Name: "~rock.png", Kind: pack.Image, Payload: []byte("rock")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Replace(data, []byte("intact"), []byte("flawed"), 1)
}

func writeFile(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "assets.pa")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// console drives a Store through the wire, which checks every reply against the contract.
type console struct {
	t          testing.TB
	client     *wire.Client
	checkpoint []byte
	held       map[int64]bool
}

func start(t testing.TB, path string) *console {
	client := wire.NewClient(plugin.Pipe(plugin.Plugin{Name: "test", Open: func(session *plugin.Session) (plugin.Handler, error) {
		store, err := assets.Open(session)
		return assets.Bind(store), err
	}}), assets.Contract())
	if err := client.Greet(wire.Setup{Path: path}); err != nil {
		t.Fatal(err)
	}
	return &console{t: t, client: client, held: map[int64]bool{}}
}

func (c *console) close() { c.client.Conn.Close() }

// call gives a reply as text: its status, its other results and its effects.
func (c *console) call(name string, numbers ...int64) string {
	c.t.Helper()
	args := make([]wire.Value, len(numbers))
	for i, number := range numbers {
		args[i] = wire.Int(number)
	}
	return c.query(name, args...)
}

func (c *console) query(name string, args ...wire.Value) string {
	c.t.Helper()
	reply, err := c.client.Query(nil, name, args...)
	if err != nil {
		c.t.Fatalf("%s: %v", name, err)
	}
	if reply.State == wire.StateChanged {
		c.checkpoint = bytes.Clone(reply.Checkpoint)
	}
	var words []string
	for i, result := range reply.Results {
		switch {
		case i == 0:
			words = append(words, assets.AssetStatus(result.Int).String())
		case result.Kind == wire.KindBytes:
			words = append(words, fmt.Sprintf("%q", result.Bytes))
		default:
			words = append(words, fmt.Sprint(result.Int))
		}
	}
	for _, effect := range reply.Effects {
		id, put := effect.Args[1].Int, effect.Name == "put_asset"
		if c.held[id] == put {
			c.t.Fatalf("%s of asset %d twice in a row", effect.Name, id)
		}
		if c.held[id] = put; put {
			words = append(words, fmt.Sprintf("+%s:%.8s", effect.Args[0].Bytes, effect.Args[2].Bytes))
		} else {
			words = append(words, fmt.Sprintf("-%s:%d", effect.Args[0].Bytes, id))
		}
	}
	return strings.Join(words, " ")
}

func (c *console) expect(want, name string, args ...int64) {
	c.t.Helper()
	if got := c.call(name, args...); got != want {
		c.t.Fatalf("%s%v gave %q, want %q", name, args, got, want)
	}
}

func (c *console) tick() { c.expect("", "tick", 0) }

func booted(t *testing.T) *console {
	c := start(t, writeFile(t, samplePack(t)))
	t.Cleanup(c.close)
	c.expect("Ok 0 +gfx:hero", "preload")
	return c
}

func TestTheStagesOfALoad(t *testing.T) {
	c := booted(t)
	c.expect("NotFound 0", "load", 0)
	c.expect("Ok 1", "load", jump)
	c.expect("Ok 2", "load", jump)
	c.expect("Loading", "status", 1)
	c.expect("BadState", "commit", 1)
	c.expect("Ok", "cancel", 2)
	c.tick()
	c.expect("Ready", "status", 1)
	c.expect("Ok 0", "resident", jump)
	c.expect("Ok +audio:boing", "commit", 1)
	c.expect("Ok 1", "resident", jump)
	c.expect("Committed", "status", 1)
	c.expect("Canceled", "status", 2)
	for _, call := range []string{"commit", "cancel"} {
		c.expect("BadState", call, 1)
		c.expect("BadState", call, 2)
		c.expect("BadHandle", call, 3)
		c.expect("BadHandle", call, 0)
	}
	c.expect("Ok -audio:4", "unload", jump)
	c.expect("BadState", "unload", jump)
	c.expect("NotFound", "unload", -1)
}

func TestResidentMapsKeepTheirImages(t *testing.T) {
	c := booted(t)
	c.expect("Ok 1", "load", cave)
	c.expect("Ok 2", "load", town)
	c.tick()
	c.expect("Ok +gfx:rock", "commit", 1)
	c.expect("Ok", "commit", 2)
	c.expect("Ok", "unload", hero)
	c.expect("Ok 1", "resident", hero)
	c.expect("Ok -gfx:3", "unload", cave)
	c.expect("Ok -gfx:8", "unload", town)
}

func TestADamagedAssetIsAStatus(t *testing.T) {
	c := booted(t)
	c.expect("Ok 1", "load", ruin)
	c.expect("Loading", "status", 1)
	c.tick()
	c.expect("Corrupt", "status", 1)
	c.expect("Corrupt", "commit", 1)
	c.expect("Ok 0", "resident", rock)
	c.expect("Ok", "cancel", 1)
}

func TestFindAndRead(t *testing.T) {
	c := booted(t)
	if found, missing := c.query("find", wire.Str("notes")), c.query("find", wire.Str("Notes")); found != "Ok 5" ||
		missing != "NotFound 0" {
		t.Errorf("find gave %q and %q", found, missing)
	}
	c.expect("Ok 10", "size", notes)
	c.expect("Ok 4", "size", town)
	c.expect(`Ok "234" 0`, "read", notes, 2, 3)
	c.expect(`Ok "789" 1`, "read", notes, 7, 3)
	c.expect(`Ok "89" 1`, "read", notes, 8, 1<<20)
	c.expect(`Ok "" 0`, "read", notes, 0, 0)
	c.expect(`Eof "" 1`, "read", notes, 10, 1)
	c.expect(`BadRange "" 0`, "read", notes, -1, 1)
	c.expect(`BadState "" 0`, "read", town, 0, 1)
	c.expect(`NotFound "" 0`, "read", 9, 0, 1)
}

func TestNoPackIsAnEmptyPack(t *testing.T) {
	for _, path := range []string{"", writeFile(t, nil)} {
		c := start(t, path)
		c.expect("Ok 0", "preload")
		c.expect("NotFound 0", "size", 1)
		c.close()
	}
}

func TestPreloadComesInSteps(t *testing.T) {
	large := func(name string) pack.Asset {
		return pack.Asset{Name: name, Kind: pack.Sound, Preload: true, Payload: bytes.Repeat([]byte(name), 600_000)}
	}
	data, err := pack.Write([]pack.Asset{large("a"), large("b"), large("c"), large("d")})
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)-600_001]++
	c := start(t, writeFile(t, data))
	defer c.close()
	c.expect("Ok 1 +audio:aaaaaaaa +audio:bbbbbbbb", "preload")
	c.expect("Corrupt 1", "preload")
	c.expect("Ok 0 +audio:dddddddd", "preload")
}

func TestHandlesTakeBoundedMemory(t *testing.T) {
	const limit = 4096
	c := booted(t)
	for handle := range int64(limit) {
		c.expect(fmt.Sprint("Ok ", handle+1), "load", jump)
	}
	c.expect("NoRoom 0", "load", jump)
	for handle := range int64(limit) {
		c.expect("Ok", "cancel", handle+1)
	}
	c.tick()
	full := len(c.checkpoint)
	c.expect("Canceled", "status", 1)
	c.expect("Ok 4097", "load", jump)
	c.expect("Ok", "cancel", limit+1)
	c.tick()
	c.expect("BadHandle", "status", 1)
	c.expect("Canceled", "status", 2)
	if len(c.checkpoint) != full {
		t.Errorf("the checkpoint grew from %d to %d bytes", full, len(c.checkpoint))
	}
}
