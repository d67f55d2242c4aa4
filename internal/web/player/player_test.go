package player

import (
	"maps"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func (p *pacer) framesAt(now time.Duration) (count int) {
	for p.refresh(now); p.TakeFrame(); {
		count++
	}
	return count
}

func TestPacerGivesSixtyFramesASecondOnAnyDisplay(t *testing.T) {
	const seconds = 60
	for _, rate := range []float64{30, 48, 59.94, 60, 60.05, 75, 90, 120, 144, 165, 240} {
		var p pacer
		random, frames, uneven := rand.New(rand.NewPCG(1, 1)), 0, 0
		for refresh := 1.0; refresh <= rate*seconds; refresh++ {
			jitter := time.Duration(random.IntN(2000)) * time.Microsecond
			count := p.framesAt(time.Duration(refresh/rate*float64(time.Second)) + jitter)
			if frames += count; count != 1 {
				uneven++
			}
		}
		if frames < 60*seconds-2 || frames > 60*seconds+2 {
			t.Errorf("at %v Hz: %d frames in %d s", rate, frames, seconds)
		}
		// These displays gain or lose under four frames in that time, and no other refresh may be uneven.
		if rate > 59 && rate < 61 && uneven > 4 {
			t.Errorf("at %v Hz: %d refreshes had no frame, or two", rate, uneven)
		}
	}
}

func TestPacerGivesNoBurstAfterAHiddenTab(t *testing.T) {
	var p pacer
	if before, after := p.framesAt(frameTime), p.framesAt(time.Minute); before != 1 || after != 1 {
		t.Errorf("%d frames before, and %d after", before, after)
	}
}

type fakeStore struct {
	keys    map[string][]byte
	failure error
}

func (s *fakeStore) all() map[string][]byte { return maps.Clone(s.keys) }
func (s *fakeStore) remove(key string)      { delete(s.keys, key) }

func (s *fakeStore) put(key string, data []byte) error {
	if s.failure == nil {
		s.keys[key] = data
	}
	return s.failure
}

func TestSavesOutlastAReloadAndAFullStorage(t *testing.T) {
	store := &fakeStore{keys: map[string][]byte{"../junk": {1}}}
	reload := func() *fs.Store { return fs.NewStoreIn(&plugin.Session{Console: "0"}, loadFolder(store)) }
	save := func(files *fs.Store, name, text string) fs.FsStatus {
		_, handle := files.Open(name, fs.FsModeWrite)
		files.Write(handle, 0, []byte(text))
		return files.Close(handle)
	}
	files := reload()
	for _, name := range []string{"top", "a/b/kept", "empty/gone", "gone/gone"} {
		save(files, name, "old")
	}
	for _, name := range []string{"empty/gone", "gone/gone", "gone"} {
		files.Delete(name)
	}
	store.failure = syscall.ENOSPC
	if status := save(files, "a/b/kept", "newer"); status != fs.StatusFull {
		t.Errorf("saving to a full storage gave %v", status)
	}
	for _, files := range []*fs.Store{files, reload()} {
		_, names := files.List("")
		if _, size := files.Size("a/b/kept"); names != "a/\nempty/\ntop" || size != 3 {
			t.Errorf("the saves are %q, and one has %d bytes", names, size)
		}
	}
}
