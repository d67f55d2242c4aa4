package speaker

/*
#cgo pkg-config: alsa
#include <stdlib.h>
#include <alsa/asoundlib.h>

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}

// quiet stops ALSA from printing dozens of lines about each device that isn't there.
static void quiet(void) { snd_lib_error_set_handler(ignore); }

// configure asks for 16-bit stereo and a buffer of four periods, and gives the sizes that the device chose.
static int configure(snd_pcm_t *pcm, unsigned rate, snd_pcm_uframes_t *buffer, snd_pcm_uframes_t *period) {
	snd_pcm_hw_params_t *params;
	snd_pcm_hw_params_alloca(&params);
	*period = *buffer / 4;
	int err;
	if ((err = snd_pcm_hw_params_any(pcm, params)) < 0 ||
		(err = snd_pcm_hw_params_set_access(pcm, params, SND_PCM_ACCESS_RW_INTERLEAVED)) < 0 ||
		(err = snd_pcm_hw_params_set_format(pcm, params, SND_PCM_FORMAT_S16)) < 0 ||
		(err = snd_pcm_hw_params_set_channels(pcm, params, 2)) < 0 ||
		(err = snd_pcm_hw_params_set_rate(pcm, params, rate, 0)) < 0 ||
		(err = snd_pcm_hw_params_set_period_size_near(pcm, params, period, NULL)) < 0)
		return err;
	// A card plays one period while the next is written.
	if (*buffer < 2 * *period) *buffer = 2 * *period;
	if ((err = snd_pcm_hw_params_set_buffer_size_near(pcm, params, buffer)) < 0) return err;
	return snd_pcm_hw_params(pcm, params);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

// A device is an ALSA stream. Samples are mixed when it has room for them, and exactly as many, so
// nothing waits outside its buffer, and no period is too long to fill.
type device struct {
	speaker *speaker
	name    string
	pcm     *C.snd_pcm_t
	period  int
	mixed   [][2]float64 // as long as the device's buffer
	encoded [][2]int16
}

func alsaError(code C.long) error { return errors.New(C.GoString(C.snd_strerror(C.int(code)))) }

// openDevice opens the default device or, failing that, the first that plays.
func openDevice(s *speaker) (*device, error) {
	C.quiet()
	d := &device{speaker: s, name: "default"}
	err := d.open(s.buffer)
	if err == nil {
		return d, nil
	}
	for _, d.name = range append([]string{"plug:default"}, otherDevices()...) {
		if d.open(s.buffer) == nil {
			return d, nil
		}
	}
	return nil, fmt.Errorf("ALSA's default device: %w; no other opens either", err)
}

func otherDevices() (names []string) {
	var hints *unsafe.Pointer
	kind, field := []byte("pcm\x00"), []byte("NAME\x00")
	if C.snd_device_name_hint(-1, (*C.char)(unsafe.Pointer(&kind[0])), &hints) < 0 {
		return nil
	}
	defer C.snd_device_name_free_hint(hints)
	for hint := hints; *hint != nil; hint = (*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(hint), unsafe.Sizeof(*hint))) {
		name := C.snd_device_name_get_hint(*hint, (*C.char)(unsafe.Pointer(&field[0])))
		names = append(names, C.GoString(name))
		C.free(unsafe.Pointer(name))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "null" || name == "default" })
}

// open asks for a buffer of so many samples, and fills the one that it gets with silence.
func (d *device) open(wanted int) error {
	name := C.CString(d.name)
	defer C.free(unsafe.Pointer(name))
	var pcm *C.snd_pcm_t
	if code := C.snd_pcm_open(&pcm, name, C.SND_PCM_STREAM_PLAYBACK, 0); code < 0 {
		return alsaError(C.long(code))
	}
	buffer, period := C.snd_pcm_uframes_t(wanted), C.snd_pcm_uframes_t(0)
	if code := C.configure(pcm, audio.SampleRate, &buffer, &period); code < 0 {
		C.snd_pcm_close(pcm)
		return alsaError(C.long(code))
	}
	d.pcm, d.period, d.mixed, d.encoded = pcm, int(period), make([][2]float64, buffer), make([][2]int16, buffer)
	d.write(len(d.encoded)) // play meets any error again
	return nil
}

// play keeps the device's buffer full, until the device is lost.
func (d *device) play() error {
	for refilled := false; ; {
		code := d.refill()
		switch size := len(d.mixed); {
		case code >= 0:
			refilled = refilled || code > 0
		case code == -C.EPIPE && !refilled && largerBuffer(size) > size:
			// One gulp took more than the whole buffer. PipeWire doesn't say beforehand how much it takes at a time.
			C.snd_pcm_close(d.pcm)
			if err := d.open(largerBuffer(size)); err != nil {
				return err
			}
			d.speaker.session.Log.Debug("the device needs a larger buffer", "samples", len(d.mixed))
			d.speaker.Rejoin()
		case C.snd_pcm_recover(d.pcm, C.int(code), 1) < 0:
			return alsaError(code)
		default:
			d.refill() // the next round meets any error again
			refilled = false
		}
	}
}

// refill mixes as much as the device has room for, or waits for room. It gives the count, or an error's negative code.
func (d *device) refill() C.long {
	room := C.snd_pcm_avail(d.pcm)
	if room < 0 {
		return room
	}
	if int(room) < d.period {
		const patienceMilliseconds = 500 // after which a device that was lost meanwhile says so
		return C.long(min(C.snd_pcm_wait(d.pcm, patienceMilliseconds), 0))
	}
	samples := d.mixed[:min(int(room), len(d.mixed))]
	d.speaker.fill(samples)
	for i, sample := range samples {
		const fullScale = 1 << 15
		d.encoded[i] = [2]int16{int16(math.Round(sample[0] * fullScale)), int16(math.Round(sample[1] * fullScale))}
	}
	return d.write(len(samples))
}

func (d *device) write(count int) C.long {
	for rest := d.encoded[:count]; len(rest) > 0; {
		written := C.snd_pcm_writei(d.pcm, unsafe.Pointer(&rest[0]), C.snd_pcm_uframes_t(len(rest)))
		if written < 0 && written != -C.EINTR {
			return written
		}
		rest = rest[max(written, 0):]
	}
	return C.long(count)
}
