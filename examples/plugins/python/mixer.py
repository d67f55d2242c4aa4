#!/usr/bin/python3
"""A Prometeu audio plugin that shares no code with the console.

The first half is the protocol (docs/protocol.md), and the second the audio contract (docs/contracts.md).
It is one file because that is all that the sandbox lets a script read.
"""

from __future__ import annotations

import json
import math
import os
import struct
import sys
import threading
import traceback
from array import array
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import BinaryIO

import grpc

Value = int | float | bool | bytes

HELLO, CALL, PUT_ASSET, DROP_ASSET, RESTORE, ACTIVATE, RELEASE = range(1, 8)
CHUNK_SIZE = 1 << 20
WORD_FORMATS = {"int": "q", "float": "d", "bool": "?7x"}


class Refusal(Exception):
    """Why the plugin can't greet, restore or activate."""


class Reader:
    def __init__(self, data: bytes) -> None:
        self.rest = memoryview(data)

    def take(self, size: int) -> memoryview:
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def unpack(self, layout: str) -> tuple:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def values(self) -> list[Value]:
        # No query of this domain takes a str or bytes, so each value is a kind and a word.
        (count,) = self.unpack("I")
        words = list(WORD_FORMATS.values())
        return [self.unpack(words[self.unpack("B")[0] - 1])[0] for _ in range(count)]


def blob(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def encode_result(result: bool | str | bytes | None) -> bytes:
    match result:
        case None:
            return struct.pack("<I", 0)
        case bool():
            return struct.pack("<IBQ", 1, 3, result)
        case str():
            return struct.pack("<IB", 1, 4) + blob(result.encode())
        case bytes():
            return struct.pack("<IB", 1, 5) + blob(result)


def wrap_chunk(chunk: bytes) -> bytes:
    """Makes a google.protobuf.BytesValue."""
    head, size = bytearray([0x0A]), len(chunk)
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(head) + bytes([size]) + chunk


def unwrap_chunk(wrapped: bytes) -> bytes:
    end = 1
    while end < len(wrapped) and wrapped[end] & 0x80:
        end += 1
    return wrapped[end + 1 :]


def messages(chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream = bytearray()
    for chunk in chunks:
        stream += chunk
        while len(stream) >= 4 and len(stream) >= (end := 4 + int.from_bytes(stream[:4], "little")):
            yield bytes(stream[4:end])
            del stream[:end]


class Server:
    """Answers one console's requests."""

    def __init__(self) -> None:
        self.mixer = Mixer()
        self.call_names: list[str] = []

    def answer(self, message: bytes) -> bytes:
        request = Reader(message)
        op, seq, query = request.unpack("BQi")
        refusal, result, state = "", None, b"\0"
        try:
            result = self.serve(op, query, request.values(), bytes(request.rest))
        except (Refusal, OSError) as error:
            refusal = str(error)
        if op == CALL and query >= 0 and self.call_names[query] == "tick":
            state = b"\2" + self.mixer.checkpoint()
        no_effects = struct.pack("<I", 0)
        return blob(struct.pack("<BQI", 0, seq, 0) + blob(refusal.encode()) + encode_result(result) + no_effects + state)

    def serve(self, op: int, query: int, args: list[Value], data: bytes) -> bool | str | bytes | None:
        if op == HELLO:
            return self.greet(data)
        if op == CALL:
            self.run_commands(Reader(data))
            return getattr(self.mixer, self.call_names[query])(*args) if query >= 0 else None
        if op == PUT_ASSET:
            self.mixer.put_asset(int(args[0]), data)
        elif op == DROP_ASSET:
            self.mixer.drop_asset(int(args[0]))
        elif op == RESTORE:
            self.mixer.restore(data)
        elif op == ACTIVATE:
            self.mixer.activate()
        elif op == RELEASE:
            self.mixer.release()
        return None

    def greet(self, data: bytes) -> str:
        setup = json.loads(data)
        self.call_names = [call["name"] for call in setup["calls"]]
        self.mixer.output_path = setup.get("settings", {}).get("output")
        calls = [{"name": name, "version": 1, "signature": signature} for name, signature in SIGNATURES.items()]
        return json.dumps({"name": "python", "domain": "audio", "contract_version": 1, "calls": calls})

    def run_commands(self, batch: Reader) -> None:
        while batch.rest:
            number, _size = batch.unpack("II")
            name = self.call_names[number]
            types = SIGNATURES[name].removesuffix("->").split(",")
            getattr(self.mixer, name)(*batch.unpack("".join(WORD_FORMATS[each] for each in types)))


def main() -> None:
    if os.environ.get("PROMETEU_PLUGIN") != "prometeu":
        sys.exit(f"This is a Prometeu plugin. A console starts it:\n\n\tprometeu run --use audio={sys.argv[0]}")
    closed = threading.Event()

    def exchange(chunks: Iterable[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        context.add_callback(closed.set)
        server = Server()
        for message in messages(chunks):
            try:
                reply = server.answer(message)
            except Exception:
                # gRPC would swallow it, and the console shows a dead plugin's last lines.
                traceback.print_exc()
                os._exit(1)
            for start in range(0, len(reply), CHUNK_SIZE):
                yield reply[start : start + CHUNK_SIZE]

    method = grpc.stream_stream_rpc_method_handler(exchange, unwrap_chunk, wrap_chunk)
    service = grpc.method_handlers_generic_handler("prometeu.v1.Domain", {"Exchange": method})
    server = grpc.server(ThreadPoolExecutor(2), [service])
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin.sock")
    server.add_insecure_port("unix:" + socket)
    server.start()
    print(f"1|1|unix|{socket}|grpc", flush=True)
    closed.wait()
    os._exit(0)


SIGNATURES = {
    "play": "int->",
    "play_on": "int,int,int,int,float,bool->",
    "tone": "int,int,float,int,int->",
    "stop": "int->",
    "set_volume": "int,int->",
    "set_pan": "int,int->",
    "set_pitch": "int,float->",
    "playing": "int->bool",
    "tick": "int,bool->bytes",
    "pause": "bool->",
}

VOICES, FRAME_SAMPLES = 16, 800
SOUND, TONE = 1, 2
PCM = 0
CHECKPOINT_VOICE = "6B2x5Q"


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def fixed_pitch(pitch: float) -> int:
    return 65536 if math.isnan(pitch) else math.floor(max(1 / 16, min(pitch, 16)) * 65536)


def phase(position: int) -> int:
    return position >> 16 & 65535


def ramp(position: int) -> int:
    p = phase(position)
    return 2 * p if p < 16384 else 65536 - 2 * p if p < 49152 else 2 * p - 131072


def sine(position: int) -> int:
    x = ramp(position)
    q = x * x >> 15
    return x * (51456 - (q * (21042 - (q * 2354 >> 15)) >> 15)) >> 17


def noise(position: int) -> int:
    h = ((position >> 28) + 1) * 0x9E3779B1 % 2**32
    h = (h ^ h >> 15) * 0x85EBCA77 % 2**32
    h = (h ^ h >> 13) * 0xC2B2AE3D % 2**32
    return (h >> 18) - 8192


WAVES: list[Callable[[int], int]] = [
    lambda position: 8192 if phase(position) < 32768 else -8192,
    lambda position: ramp(position) >> 2,
    lambda position: ((phase(position) + 32768 & 65535) - 32768) >> 2,
    sine,
    noise,
]


@dataclass
class Sound:
    rate: int
    length: int
    channels: list[array[int]]  # none for a compressed track, which keeps its time in silence

    @staticmethod
    def parse(payload: bytes) -> Sound | None:
        if len(payload) < 16:
            return None
        magic, version, encoding, count, rate, length = struct.unpack_from("<4sBBBxII", payload)
        if (magic, version) != (b"PSND", 1) or encoding > 2 or count not in (1, 2):
            return None
        if not (1000 <= rate <= 384000 and 1 <= length <= 2**30):
            return None
        if encoding != PCM:
            print("[WARN] a long Ogg or MP3 track will be silent: this plugin has no decoder", file=sys.stderr)
            return Sound(rate, length, [])
        if len(payload) != 16 + 2 * count * length:
            return None
        samples = array("h", payload[16:])
        return Sound(rate, length, [samples[channel::count] for channel in range(count)])

    def resample(self, samples: array[int], positions: range, loop: bool) -> list[int]:
        values = []
        for position in positions:
            i, t = position >> 32, position >> 16 & 65535
            if 1 <= i < self.length - 2:
                a, b, c, d = samples[i - 1 : i + 3]
            elif loop:
                a, b, c, d = (samples[j % self.length] for j in range(i - 1, i + 3))
            elif i < self.length:
                a, b, c, d = (samples[clamp(j, 0, self.length - 1)] for j in range(i - 1, i + 3))
            else:
                break
            values.append(b + (t * (c - a + (t * (2 * a - 5 * b + 4 * c - d + (t * (3 * (b - c) + d - a) >> 16)) >> 16)) >> 17))
        return values


@dataclass
class Voice:
    """The fields are in the checkpoint's order."""

    kind: int
    loop: int = 0
    wave: int = 0
    volume: int = 255
    pan: int = 128
    pitch: int = 65536
    asset: int = 0
    position: int = 0
    base: int = 0
    remaining: int = 0

    def gains(self) -> tuple[int, int]:
        return (
            self.volume * min(255 - self.pan, 127) * 65536 // (255 * 127),
            self.volume * min(self.pan, 128) * 65536 // (255 * 128),
        )


@dataclass
class Mixer:
    sounds: dict[int, Sound] = field(default_factory=dict)
    voices: dict[int, Voice] = field(default_factory=dict)  # those that aren't silent, oldest first
    output_path: str | None = None
    output: BinaryIO | None = None

    def activate(self) -> None:
        if self.output_path:
            self.output = open(self.output_path, "ab", buffering=0)

    def release(self) -> None:
        self.output = None

    def put_asset(self, asset: int, payload: bytes) -> None:
        self.drop_asset(asset)
        if sound := Sound.parse(payload):
            self.sounds[asset] = sound

    def drop_asset(self, asset: int) -> None:
        self.sounds.pop(asset, None)
        self.silence_orphans()

    def silence_orphans(self) -> None:
        self.voices = {number: voice for number, voice in self.voices.items() if voice.kind == TONE or voice.asset in self.sounds}

    def checkpoint(self) -> bytes:
        records = [struct.pack("<" + CHECKPOINT_VOICE, number, *vars(voice).values()) for number, voice in self.voices.items()]
        return struct.pack("<II", 1, len(records)) + b"".join(records) if records else b""

    def restore(self, checkpoint: bytes) -> None:
        count = len(checkpoint) // 48
        if checkpoint and (checkpoint[:8] != struct.pack("<II", 1, count) or len(checkpoint) != 8 + 48 * count):
            raise Refusal("not an audio checkpoint of version 1")
        self.voices = {number: Voice(*fields) for number, *fields in struct.iter_unpack("<" + CHECKPOINT_VOICE, checkpoint[8:])}
        self.silence_orphans()

    def start(self, number: int, voice: Voice) -> None:
        self.stop(number)
        self.voices[number] = voice

    def play(self, sound: int) -> None:
        free = [number for number in range(VOICES) if not self.playing(number)]
        if choices := free or [number for number, voice in self.voices.items() if not voice.loop]:
            self.play_on(sound, choices[0], 255, 128, 1.0, False)

    def play_on(self, sound: int, number: int, volume: int, pan: int, pitch: float, loop: bool) -> None:
        if sound in self.sounds and 0 <= number < VOICES:
            self.start(number, Voice(SOUND, loop, 0, clamp(volume, 0, 255), clamp(pan, 0, 255), fixed_pitch(pitch), sound))

    def tone(self, number: int, wave: int, hz: float, frames: int, volume: int) -> None:
        if not (0 <= number < VOICES and 0 <= wave < len(WAVES)):
            return
        if not hz >= 1 or frames < 1:
            self.stop(number)
            return
        voice = Voice(TONE, wave=wave, volume=clamp(volume, 0, 255), base=math.floor(min(hz, 24000) * 2**32 / 48000))
        voice.remaining = min(frames, 2**31) * FRAME_SAMPLES
        if (old := self.voices.get(number)) and old.kind == TONE:
            voice.position, voice.pan = old.position, old.pan
        self.start(number, voice)

    def stop(self, number: int) -> None:
        self.voices.pop(number, None)

    def set_volume(self, number: int, volume: int) -> None:
        if voice := self.voices.get(number):
            voice.volume = clamp(volume, 0, 255)

    def set_pan(self, number: int, pan: int) -> None:
        if voice := self.voices.get(number):
            voice.pan = clamp(pan, 0, 255)

    def set_pitch(self, number: int, pitch: float) -> None:
        if voice := self.voices.get(number):
            voice.pitch = fixed_pitch(pitch)

    def playing(self, number: int) -> bool:
        voice = self.voices.get(number)
        return voice is not None and (voice.kind == SOUND or voice.remaining > 0)

    def pause(self, paused: bool) -> None:
        """There is no speaker to hold."""

    def tick(self, frame: int, capture: bool) -> bytes:
        heard = capture or self.output is not None
        mix = [0] * (2 * FRAME_SAMPLES)
        for number, voice in list(self.voices.items()):
            advance = self.advance_sound if voice.kind == SOUND else self.advance_tone
            if channels := advance(number, voice, heard):
                for side, gain in enumerate(voice.gains()):
                    for i, value in enumerate(channels[side % len(channels)]):
                        mix[2 * i + side] += value * gain >> 16
        samples = array("h", (clamp(value, -32768, 32767) for value in mix)).tobytes() if heard else b""
        if self.output:
            self.output.write(samples)
        return samples if capture else b""

    def advance_sound(self, number: int, voice: Voice, heard: bool) -> list[list[int]]:
        sound = self.sounds[voice.asset]
        step = (sound.rate * voice.pitch * 65536 + 47999) // 48000
        positions = range(voice.position, voice.position + FRAME_SAMPLES * step, step)
        voice.position = positions.stop % (sound.length << 32)
        if not voice.loop and positions.stop >= sound.length << 32:
            self.stop(number)
        return [sound.resample(samples, positions, bool(voice.loop)) for samples in sound.channels] if heard else []

    def advance_tone(self, number: int, voice: Voice, heard: bool) -> list[list[int]]:
        if voice.remaining == 0:
            self.stop(number)
            return []
        step = min(voice.base * voice.pitch >> 16, 2**31)
        positions = range(voice.position, voice.position + FRAME_SAMPLES * step, step)
        voice.position, voice.remaining = positions.stop % 2**64, voice.remaining - FRAME_SAMPLES
        return [list(map(WAVES[voice.wave], positions))] if heard else []


if __name__ == "__main__":
    main()
