package session

import (
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A medium is what sets the picture and the sound apart, on their way to the player.
type medium struct {
	// size is that of a capture, in bytes.
	size int
	// sender gives the function that has a device show or play a finished frame. It uses only calls of the
	// first contract, or one that the device has announced, so that any plugin can be a device.
	sender func(finished []byte, frame int64) func(device *host.Domain) host.Ticket
	// mirrorLead is how many frames a mirror may be behind before it skips one.
	mirrorLead int
	// assets is the kind that the domain holds.
	assets pack.Kind
	// versionOf gives the oldest contract that can read one, from its header.
	versionOf func(payload []byte) int
}

// finishedAsset is the id under which a device holds the frame. It has no other asset.
const finishedAsset = 1

var picture = medium{size: gfx.FrameSize, mirrorLead: 2, assets: pack.Image, versionOf: gfx.ContractVersionOf,
	sender: func(finished []byte, frame int64) func(*host.Domain) host.Ticket {
		var image []byte // made only if some device takes the frame, and then shared
		return func(device *host.Domain) host.Ticket {
			batch := gfx.Batch(device.Buffer())
			if device.Serves(gfx.CallFeed) {
				batch.Feed(finished)
				return tickWith(device, batch, frame)
			}
			if image == nil {
				image = gfx.EncodeCapture(finished)
			}
			batch.Image(finishedAsset, 0, 0)
			device.PutAsset(finishedAsset, image)
			return tickWith(device, batch, frame)
		}
	}}

// A skipped frame of sound is a gap, so a mirror of it may be a quarter of a second behind.
var sound = medium{size: SoundSize, mirrorLead: 15, assets: pack.Sound, versionOf: audio.ContractVersionOf,
	sender: func(finished []byte, frame int64) func(*host.Domain) host.Ticket {
		return func(device *host.Domain) host.Ticket {
			batch := audio.Batch(device.Buffer())
			if device.Serves(audio.CallFeed) {
				batch.Feed(finished)
				return tickWith(device, batch, frame)
			}
			const fullVolume, centre = 255, 128
			block := audio.Sound{Channels: 2, Rate: audio.SampleRate, Length: audio.FrameSamples, Data: finished}
			device.PutAsset(finishedAsset, block.Encode())
			batch.PlayOn(finishedAsset, 0, fullVolume, centre, 1, false)
			return tickWith(device, batch, frame)
		}
	}}

// tickWith sends a device some commands and its tick, in one request.
func tickWith(device *host.Domain, commands []byte, frame int64) host.Ticket {
	return device.AskAfter(commands, device.Contract.CallIndex(contract.Tick), []wire.Value{wire.Int(frame), wire.Bool(false)})
}

// versionNeeded gives the oldest contract that can read all of a pack's assets of this medium.
func (m *medium) versionNeeded(assets *pack.Reader) (newest int) {
	var header [64]byte
	for id := int64(1); id <= assets.Len(); id++ {
		if entry := assets.Entry(id); entry.Kind == m.assets {
			size, _ := assets.Section(entry).ReadAt(header[:], 0) // a payload may be shorter
			newest = max(newest, m.versionOf(header[:size]))
		}
	}
	return newest
}
