package conformance

import (
	"bytes"

	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The ids of the test pack's assets, which are in order of name.
const (
	bossAsset = 1 + iota
	damagedAsset
	heroAsset
	jumpAsset
	largeAsset
	levelAsset
	notesAsset
	tilesAsset
	missingAsset
)

const maxOpenLoads = 4096

func assetsSuite() suite {
	return suite{
		reference: referenceDialer(func(session *plugin.Session) (plugin.Handler, error) {
			store, err := assets.Open(session)
			if err != nil {
				return plugin.Handler{}, err
			}
			return assets.Bind(store), nil
		}),
		prepare: func(s *script) { s.file(".", testPack(s, false)) },
		cases:   append(append(loadCases(), assetsStateCases()...), badCheckpointCase(), fetchCase()),
	}
}

// testPack's heavy form preloads a large sound and the damaged asset too.
func testPack(s *script, heavy bool) []byte {
	const intact = "these bytes match their checksum"
	picture := func(width int) []byte { return s.must(gfx.EncodeImage(testPicture(width, 8), 0, 0)) }
	largeLength := 10
	if heavy {
		largeLength = 1_200_000
	}
	packed := s.must(pack.Write([]pack.Asset{
		{Name: "boss", Kind: pack.Image, Payload: picture(24)},
		{Name: "damaged", Kind: pack.Data, Preload: heavy, Payload: []byte(intact)},
		{Name: "hero", Kind: pack.Image, Preload: true, Payload: picture(8)},
		{Name: "jump", Kind: pack.Sound, Preload: true, Payload: testSound(8000, 1, 100)},
		{Name: "large", Kind: pack.Sound, Preload: heavy, Payload: testSound(48000, 2, largeLength)},
		{Name: "level", Kind: pack.Map, Needs: []int64{bossAsset, tilesAsset}, Payload: []byte("a map's bytes")},
		{Name: "text.notes", Kind: pack.Data, Preload: true, Payload: []byte("0123456789")},
		{Name: pack.HiddenPrefix + "tiles", Kind: pack.Image, Payload: picture(16)},
	}))
	return bytes.Replace(packed, []byte(intact), bytes.ToUpper([]byte(intact)), 1)
}

// A assetsScript is a script with the assets domain's calls as its methods.
type assetsScript struct{ *script }

// assetsCase begins, as a game does, after the preload.
func assetsCase(name, rule string, use func(assetsScript)) testCase {
	return testCase{name: name, rule: rule, write: func(s *script) {
		assetsScript{s}.do(assets.StatusOk, "preload")
		use(assetsScript{s})
	}}
}

// do makes a call whose arguments are all ints, and gives its second result.
func (l assetsScript) do(want assets.AssetStatus, call string, args ...int64) int64 {
	values := make([]wire.Value, len(args))
	for i, arg := range args {
		values[i] = wire.Int(arg)
	}
	return l.ask(int64(want), call, values...)
}

func (l assetsScript) load(asset int64) (handle int64) { return l.do(assets.StatusOk, "load", asset) }

func (l assetsScript) makeResident(asset int64) {
	handle := l.load(asset)
	l.tick()
	l.do(assets.StatusOk, "commit", handle)
}

func (l assetsScript) askResidency() {
	for asset := int64(1); asset < missingAsset; asset++ {
		l.do(assets.StatusOk, "resident", asset)
	}
}

func fetchCase() testCase {
	each := assetsCase("fetch", "fetch makes an asset resident at once, a map with its images", func(l assetsScript) {
		l.do(assets.StatusOk, "fetch", levelAsset)
		l.do(assets.StatusOk, "fetch", heroAsset)
		l.do(assets.StatusCorrupt, "fetch", damagedAsset)
		l.do(assets.StatusNotFound, "fetch", missingAsset)
		l.askResidency()
	})
	each.since = 2
	return each
}

func loadCases() []testCase {
	return []testCase{
		{name: "preload", rule: "preload hands over images and sounds, in replies of about 1 MiB, and names a damaged asset",
			write: func(s *script) {
				s.file(".", testPack(s, true))
				l := assetsScript{s}
				l.do(assets.StatusCorrupt, "preload")
				l.do(assets.StatusOk, "preload")
				l.do(assets.StatusOk, "preload")
				l.askResidency()
			}},
		{name: "empty-pack", rule: "an empty file is a pack with no assets", write: func(s *script) {
			s.file(".", nil)
			assetsScript{s}.do(assets.StatusOk, "preload")
			assetsScript{s}.do(assets.StatusNotFound, "load", 1)
		}},
		assetsCase("find", "find and size know every asset, resident or not; any other is NotFound", func(l assetsScript) {
			for _, name := range []string{"boss", "text.notes"} {
				l.do(assets.StatusOk, "size", l.ask(int64(assets.StatusOk), "find", wire.Str(name)))
			}
			for _, name := range []string{"", "Boss", "text", "zzz"} {
				l.ask(int64(assets.StatusNotFound), "find", wire.Str(name))
			}
			for _, call := range []string{"load", "unload", "resident", "size"} {
				l.do(assets.StatusNotFound, call, 0)
				l.do(assets.StatusNotFound, call, missingAsset)
			}
		}),
		assetsCase("load", "a load is Loading for the rest of its frame, then Ready, and resident once committed", func(l assetsScript) {
			handle := l.load(bossAsset)
			l.do(assets.StatusLoading, "status", handle)
			l.do(assets.StatusBadState, "commit", handle)
			l.tick()
			l.do(assets.StatusReady, "status", handle)
			l.askResidency()
			l.do(assets.StatusOk, "commit", handle)
			l.do(assets.StatusCommitted, "status", handle)
			l.do(assets.StatusBadState, "commit", handle)
			l.do(assets.StatusBadState, "cancel", handle)
			l.makeResident(bossAsset)
			l.askResidency()
		}),
		assetsCase("cancel", "a canceled load stays Canceled, and an unknown handle is BadHandle", func(l assetsScript) {
			handle := l.load(bossAsset)
			l.do(assets.StatusOk, "cancel", handle)
			l.tick()
			l.do(assets.StatusCanceled, "status", handle)
			l.do(assets.StatusBadState, "commit", handle)
			l.do(assets.StatusBadState, "cancel", handle)
			for _, call := range []string{"status", "commit", "cancel"} {
				l.do(assets.StatusBadHandle, call, 0)
				l.do(assets.StatusBadHandle, call, handle+1)
			}
		}),
		assetsCase("unload", "unload takes an image or a sound back from its domain", func(l assetsScript) {
			for _, asset := range []int64{heroAsset, jumpAsset, notesAsset} {
				l.do(assets.StatusOk, "unload", asset)
				l.do(assets.StatusBadState, "unload", asset)
			}
			l.makeResident(jumpAsset)
			l.askResidency()
		}),
		assetsCase("maps", "a resident map keeps its images resident", func(l assetsScript) {
			l.makeResident(bossAsset)
			l.makeResident(levelAsset)
			l.do(assets.StatusOk, "unload", bossAsset)
			l.askResidency()
			l.do(assets.StatusOk, "unload", levelAsset)
			l.askResidency()
		}),
		assetsCase("read", "read gives a resident asset's bytes at an offset, and tells their end", func(l assetsScript) {
			for _, window := range [][2]int64{{0, 4}, {6, 4}, {7, 100}, {0, 9}, {3, 0}} {
				l.do(assets.StatusOk, "read", notesAsset, window[0], window[1])
			}
			l.do(assets.StatusEof, "read", notesAsset, 10, 4)
			l.do(assets.StatusNotFound, "read", missingAsset, -1, 4)
			l.do(assets.StatusBadRange, "read", bossAsset, -1, 4)
			l.do(assets.StatusBadState, "read", bossAsset, 0, 4)
		}),
		assetsCase("corrupt", "a damaged asset loads as Corrupt, and never becomes resident", func(l assetsScript) {
			handle := l.load(damagedAsset)
			l.do(assets.StatusLoading, "status", handle)
			l.tick()
			l.do(assets.StatusCorrupt, "status", handle)
			l.do(assets.StatusCorrupt, "commit", handle)
			l.do(assets.StatusOk, "cancel", handle)
			l.askResidency()
		}),
		assetsCase("no-room", "the 4,097th open load is NoRoom", func(l assetsScript) {
			for range maxOpenLoads {
				l.load(bossAsset)
			}
			l.do(assets.StatusNoRoom, "load", bossAsset)
			l.do(assets.StatusOk, "cancel", 1)
			l.load(bossAsset)
		}),
	}
}

func assetsStateCases() []testCase {
	return []testCase{
		assetsCase("checkpoint-to-reference", "its checkpoint gives the loads and what is resident to the reference plugin",
			func(l assetsScript) {
				l.acrossHandover(l.swapToReference)
			}),
		assetsCase("checkpoint-from-reference", "it takes the loads and what is resident from the reference plugin's checkpoint",
			func(l assetsScript) {
				l.swapToReference()
				l.acrossHandover(l.swapToSubject)
			}),
		assetsCase("repeated-call", "a load, a commit and an unload, each sent again after a crash, give their first replies",
			func(l assetsScript) {
				l.crashInNextCall()
				handle := l.load(levelAsset)
				l.tick()
				l.crashInNextCall()
				l.do(assets.StatusOk, "commit", handle)
				l.crashInNextCall()
				l.do(assets.StatusOk, "unload", heroAsset)
				l.askResidency()
			}),
	}
}

func (l assetsScript) acrossHandover(handOver func()) {
	l.makeResident(levelAsset)
	ready, canceled := l.load(largeAsset), l.load(bossAsset)
	l.do(assets.StatusOk, "cancel", canceled)
	l.do(assets.StatusOk, "unload", heroAsset)
	l.tick()
	handOver()
	l.askResidency()
	l.do(assets.StatusCommitted, "status", 1)
	l.do(assets.StatusCanceled, "status", canceled)
	l.do(assets.StatusOk, "commit", ready)
	l.do(assets.StatusOk, "unload", levelAsset)
	l.do(assets.StatusLoading, "status", l.load(heroAsset))
}
