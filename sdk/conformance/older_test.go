package conformance

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func TestOnlyAnOlderPluginMayLackTheNewerCalls(t *testing.T) {
	for _, version := range []int{1, 2} {
		older := gfx.NewPlugin("older", func(*gfx.Console) (gfx.Display, error) { return nil, nil })
		open := older.Open
		older.Open = func(session *plugin.Session) (plugin.Handler, error) {
			handler, err := open(session)
			released := *handler.Contract
			released.Version, released.Calls = version, released.Calls[:gfx.CallTitle+1]
			handler.Contract = &released
			return handler, err
		}
		report, err := Check(t.Context(), gfx.Contract(), InProcess(older), Options{Only: []string{"every-call", "image", "canvas"}})
		must(t, err)
		want := map[int][]string{2: {"every-call", "canvas"}}[version]
		if !slices.Equal(report.Failed(), want) || (report.Results[2].Skipped != "") != (version == 1) {
			t.Errorf("announcing version %d gives %+v", version, report.Results)
		}
	}
}
