package layout_test

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project/layout"
)

func TestMembersAreWhatTheToolchainReads(t *testing.T) {
	if want := []string{importer.SettingsFile, pbs.Frontend().SourceRoot, importer.Folder}; !slices.Equal(layout.Members(), want) {
		t.Errorf("the members are %q, and the toolchain reads %q", layout.Members(), want)
	}
}
