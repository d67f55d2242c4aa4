package codec

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/prometeu-go/prometeu/sdk/audio"
)

// A speaker is the position of its bit in a WAV file's channel mask.
type speaker int

const (
	frontLeft speaker = iota
	frontRight
	center
	subwoofer
	backLeft
	backRight
	centerLeft
	centerRight
	backCenter
	sideLeft
	sideRight

	maxChannels = 32
)

// The orders of 3 to 8 channels. WAV files with no mask and AIFF files are read as FLAC's are.
var (
	flacSpeakers = map[int][]speaker{
		3: {frontLeft, frontRight, center},
		4: {frontLeft, frontRight, backLeft, backRight},
		5: {frontLeft, frontRight, center, backLeft, backRight},
		6: {frontLeft, frontRight, center, subwoofer, backLeft, backRight},
		7: {frontLeft, frontRight, center, subwoofer, backCenter, sideLeft, sideRight},
		8: {frontLeft, frontRight, center, subwoofer, backLeft, backRight, sideLeft, sideRight},
	}
	vorbisSpeakers = map[int][]speaker{
		3: {frontLeft, center, frontRight},
		4: {frontLeft, frontRight, backLeft, backRight},
		5: {frontLeft, center, frontRight, backLeft, backRight},
		6: {frontLeft, center, frontRight, backLeft, backRight, subwoofer},
		7: {frontLeft, center, frontRight, sideLeft, sideRight, backCenter, subwoofer},
		8: {frontLeft, center, frontRight, sideLeft, sideRight, backLeft, backRight, subwoofer},
	}
)

func speakersOfMask(mask uint32) (speakers []speaker) {
	for ; mask != 0; mask &= mask - 1 {
		speakers = append(speakers, speaker(bits.TrailingZeros32(mask)))
	}
	return speakers
}

// gains gives a speaker's share of the left and the right in thousandths, as ITU-R BS.775 has them.
func (s speaker) gains() [2]int {
	switch s {
	case frontLeft, centerLeft:
		return [2]int{1000, 0}
	case frontRight, centerRight:
		return [2]int{0, 1000}
	case subwoofer:
		return [2]int{}
	case backLeft, sideLeft:
		return [2]int{707, 0}
	case backRight, sideRight:
		return [2]int{0, 707}
	case backCenter:
		return [2]int{500, 500}
	}
	return [2]int{707, 707}
}

func checkChannels(channels int) error {
	if channels < 1 {
		return errors.New("it has no channels")
	} else if channels > maxChannels {
		return fmt.Errorf("it has %d channels, over the limit of %d", channels, maxChannels)
	}
	return nil
}

// mixDown makes stereo of decoded samples in more than two channels, and turns it down only as far as it would clip.
// Channels with no known speaker go left and right in turn.
func mixDown(sound audio.Sound, speakers []speaker) audio.Sound {
	if sound.Channels <= 2 {
		return sound
	}
	gains := make([][2]int, sound.Channels)
	for channel := range gains {
		if gains[channel] = speaker(channel % 2).gains(); channel < len(speakers) {
			gains[channel] = speakers[channel].gains()
		}
	}
	mix := func(i int) (sum int64) {
		for channel, gain := range gains {
			sum += int64(gain[i%2]) * int64(int16(le.Uint16(sound.Data[2*(i/2*len(gains)+channel):])))
		}
		return sum
	}
	divisor := int64(1000)
	for i := range 2 * sound.Length {
		sum := mix(i)
		divisor = max(divisor, (max(sum, -sum)+32766)/32767)
	}
	stereo := make([]byte, 4*sound.Length)
	for i := range 2 * sound.Length {
		le.PutUint16(stereo[2*i:], uint16(mix(i)/divisor))
	}
	sound.Channels, sound.Data = 2, stereo
	return sound
}
