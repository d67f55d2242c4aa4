package conformance

import (
	"bytes"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/system"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func systemSuite() suite {
	return suite{
		reference: referenceDialer(func(session *plugin.Session) (plugin.Handler, error) {
			return system.Bind(system.NewReference(session)), nil
		}),
		prepare: func(*script) {},
		cases: []testCase{
			{name: "log", rule: "each line becomes one effect, in order, with its text unchanged", write: func(s *script) {
				for _, text := range []string{"hello", "", "two\nlines \x1b[31m ação \xff"} {
					for _, call := range []string{"print", "debug", "info", "warn", "error"} {
						s.command(call, wire.Str(text))
					}
					s.flush()
					s.tick()
				}
			}},
			{name: "long-line", rule: "a message may be larger than gRPC's limit of 4 MiB", write: func(s *script) {
				s.command("print", wire.Str(strings.Repeat("seven b", 5<<20/7)))
				s.tick()
			}},
			{name: "quit", rule: "quit becomes its effect, and later calls are still served", write: func(s *script) {
				s.command("quit")
				s.command("print", wire.Str("last words"))
				s.tick()
			}},
			{name: "list-carts", rule: "list_carts gives the cartridges alone, in order, each on one line", write: func(s *script) {
				layLibrary(s)
				s.call(system.CallListCarts)
			}},
			{name: "run-cart", rule: "has_cart and run_cart know the library's cartridges, and nothing outside it", write: runCartScenes},
			{name: "repeated-call", rule: "a call that is sent again after a crash asks for the same effects", write: func(s *script) {
				layLibrary(s)
				s.command("print", wire.Str("once"))
				s.crashInNextCall()
				s.ask(int64(system.StatusOk), "run_cart", wire.Str("pong"))
				s.tick()
				s.swapToReference()
				s.tick()
				s.swapToSubject()
				s.tick()
			}},
		},
	}
}

func layLibrary(s *script) {
	archive := func(title string) []byte {
		var zipped bytes.Buffer
		err := cart.WriteArchive(&cart.Cartridge{Manifest: cart.Manifest{AppID: 1, Title: title}, Program: []byte("PBX")}, &zipped)
		return s.must(zipped.Bytes(), err)
	}
	s.file("pong.pmc", archive("Pong"))
	s.file("Ação.pmc", archive("Two\tcolumns\nand lines"+strings.Repeat("é", 200)))
	s.file("twin.pmc", archive("Zipped twin"))
	s.file("twin/"+cart.ManifestFile, []byte(`{"magic": "PMTU", "cartridge_version": 1, "app_id": 2, "title": "Twin"}`))
	s.file("twin/"+cart.ProgramFile, []byte("PBX"))
	s.file(".hidden.pmc", archive("Hidden"))
	s.file("broken.pmc", archive("Cut short")[:40])
	s.file("notes.txt", []byte("not a game"))
	s.file("folder/inner.pmc", archive("Too deep"))
}

func runCartScenes(s *script) {
	layLibrary(s)
	try := func(want system.SystemStatus, names ...string) {
		for _, name := range names {
			s.ask(wire.Bool(want == system.StatusOk).Int, "has_cart", wire.Str(name))
			s.ask(int64(want), "run_cart", wire.Str(name))
		}
	}
	try(system.StatusOk, "pong", "pong.pmc", "Ação", "twin", "twin.pmc")
	try(system.StatusNotFound, "missing", "pon")
	try(system.StatusInvalid, "", ".", "..", ".hidden", "broken", "notes.txt", "folder", "folder/inner.pmc",
		"../"+workName+"/pong.pmc", "pong\n")
}
