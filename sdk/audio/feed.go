package audio

import "slices"

// A queue is samples that wait to be streamed. It never ends: it gives silence for what it lacks.
type queue struct{ samples [][2]float64 }

// push adds a captured frame, stretched to a length.
func (q *queue) push(frame []byte, length int) {
	at := func(index, side int) float64 {
		return float64(int16(le.Uint16(frame[4*min(index, FrameSamples-1)+2*side:]))) / fullScale
	}
	for i := range length {
		index, part := i*FrameSamples/length, float64(i*FrameSamples%length)/float64(length)
		var sample [2]float64
		for side := range sample {
			sample[side] = at(index, side)*(1-part) + at(index+1, side)*part
		}
		q.samples = append(q.samples, sample)
	}
}

// dropBeyond keeps only the newest samples.
func (q *queue) dropBeyond(count int) {
	q.samples = slices.Delete(q.samples, 0, max(len(q.samples)-count, 0))
}

// Stream implements beep.Streamer.
func (q *queue) Stream(samples [][2]float64) (count int, ok bool) {
	count = copy(samples, q.samples)
	clear(samples[count:])
	q.samples = slices.Delete(q.samples, 0, count)
	return len(samples), true
}

// Err implements beep.Streamer.
func (q *queue) Err() error { return nil }

// Spans of a feed, in samples.
const (
	leastMargin = SampleRate / 500
	mostMargin  = SampleRate / 10
	// After this many frames the margin is compared with what it should be.
	reviewFrames = 60
	// A frame is stretched or squeezed by at most this, half a percent, to bring the margin back.
	mostStretch = 4
)

// A feed is a queue between two clocks: the game's frames go in, and a device pulls. Unlike a voice it can't play on
// through a late frame, so it keeps a margin, which starts at one pull of the device and grows each time that it runs dry.
type feed struct {
	queue
	// margin is how much should be left beyond one pull when a frame comes, and lowest the least that was since the last review.
	margin, lowest int
	// pull is how much the device took last.
	pull int
	// frames counts them since the feed last ran dry, and excess is how much of the queue is yet to be squeezed out.
	frames, excess int
}

func (f *feed) add(frame []byte) {
	wanted := f.pull + max(f.margin, leastMargin)
	if f.frames == 0 {
		f.samples, f.lowest, f.excess = make([][2]float64, wanted), wanted, 0
	}
	f.dropBeyond(wanted + 2*mostMargin)
	if f.frames, f.lowest = f.frames+1, min(f.lowest, len(f.samples)); f.frames%reviewFrames == 0 {
		// Within a pull of the device, the queue's length only follows that one's phase.
		f.excess = max(f.lowest-wanted, 0) + min(f.lowest-(wanted-f.pull), 0)
		f.lowest = wanted + 2*mostMargin
	}
	squeeze := min(max(f.excess, -mostStretch), mostStretch)
	f.excess -= squeeze
	f.push(frame, FrameSamples-squeeze)
}

// Stream implements beep.Streamer.
func (f *feed) Stream(samples [][2]float64) (count int, ok bool) {
	if f.pull = min(len(samples), mostMargin); f.frames > 0 && len(f.samples) < len(samples) {
		f.frames, f.margin = 0, min(2*max(f.margin, leastMargin), mostMargin)
	}
	return f.queue.Stream(samples)
}

// Feed adds finished samples to this frame's sound.
func (m *Mixer) Feed(samples []byte) {
	if len(samples) == frameSize {
		m.fed = append(m.fed[:0], samples...)
	}
}

// addFed starts a frame's sums from what was fed.
func (m *Mixer) addFed(sums *[FrameSamples][2]int32) {
	for i := range len(m.fed) / 2 {
		sums[i/2][i%2] = int32(int16(le.Uint16(m.fed[2*i:])))
	}
	m.fed = m.fed[:0]
}

// MasterVolume does nothing, since a Mixer has no speaker.
func (m *Mixer) MasterVolume(int64) {}
