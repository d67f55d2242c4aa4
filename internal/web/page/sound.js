/* exported openSound */

/**
 * Holds samples between the game, which makes 800 at a time by the display's clock, and the device, which takes
 * them by its own. It plays a little fast or slow to stay near its target, and raises the target after each gap.
 * Its text is also the worklet's, so it uses nothing outside itself.
 */
class SampleQueue {
  /** @param {number} target how many samples to keep in hand */
  constructor(target) {
    this.ring = new Int16Array(2 << 15);
    this.target = target;
    this.written = 0;
    this.position = 0;
    this.meanLevel = target;
    this.playing = false;
    /** How long it has been dry, in samples. */
    this.dry = Infinity;
    this.last = [0, 0];
  }

  /** @param {Int16Array} samples left and right in turn */
  write(samples) {
    const longestGap = 12000, highestTarget = 9600;
    // A longer silence was a pause, which more delay would not have prevented.
    if (this.dry > 0 && this.dry < longestGap) this.target = Math.min(this.target + 800, highestTarget);
    this.dry = 0;
    for (let i = 0; i < samples.length; i++) this.ring[(2 * this.written + i) % this.ring.length] = samples[i];
    this.written += samples.length / 2;
    const level = this.written - this.position;
    if (level > 3 * this.target || (!this.playing && level >= this.target)) {
      this.position = Math.max(this.position, this.written - this.target);
      this.meanLevel = this.target;
      this.playing = true;
    }
  }

  /** @param {Float32Array[]} channels */
  read(channels) {
    const count = channels[0].length, level = this.written - this.position;
    this.meanLevel += (level - this.meanLevel) * count / 48000;
    const step = 1 + Math.max(-0.005, Math.min(0.005, 0.01 * (this.meanLevel / this.target - 1)));
    for (let i = 0; i < count; i++) {
      if (this.playing && this.position + 1 >= this.written) {
        this.playing = false;
        this.dry = 1;
      }
      const whole = Math.floor(this.position), fraction = this.position - whole;
      for (let side = 0; side < 2; side++) {
        const from = this.ring[(2 * whole + side) % this.ring.length], to = this.ring[(2 * whole + 2 + side) % this.ring.length];
        // A sound that is cut off dies away, and doesn't click.
        channels[side][i] = this.last[side] = this.playing ? (from + (to - from) * fraction) / 32768 : this.last[side] * 0.99;
      }
      if (this.playing) this.position += step;
      else if (this.dry > 0) this.dry++;
    }
  }
}

/** This runs within the worklet. */
function registerSpeaker() {
  registerProcessor("speaker", class extends AudioWorkletProcessor {
    constructor() {
      super();
      this.port.onmessage = ({ data }) => {
        if (typeof data === "number") this.queue = new SampleQueue(data);
        else this.queue?.write(data);
      };
    }

    /** @param {Float32Array[][]} _ @param {Float32Array[][]} outputs */
    process(_, outputs) {
      this.queue?.read(outputs[0]);
      return true;
    }
  });
}

/**
 * @param {AudioContext} context
 * @returns {Promise<(samples: Int16Array) => void>}
 */
async function connectSpeaker(context) {
  const target = 2400 + Math.round(48000 * context.baseLatency);
  // A page that is served without HTTPS has no worklets, and only the older node.
  if (!context.audioWorklet) {
    const queue = new SampleQueue(target + 1024), node = context.createScriptProcessor(1024, 0, 2);
    node.onaudioprocess = ({ outputBuffer }) => queue.read([outputBuffer.getChannelData(0), outputBuffer.getChannelData(1)]);
    node.connect(context.destination);
    return (samples) => queue.write(samples);
  }
  // A page from the disk may load a data: address, and no other.
  await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(`${SampleQueue}; (${registerSpeaker})()`)}`);
  const node = new AudioWorkletNode(context, "speaker", { numberOfInputs: 0, outputChannelCount: [2] });
  node.port.postMessage(target);
  node.connect(context.destination);
  return (samples) => node.port.postMessage(samples);
}

/**
 * A browser lets sound start only at a gesture. Until then, samples are dropped.
 * @returns {Pick<Page, "samples" | "play">}
 */
function openSound() {
  const frame = new Int16Array(2 * 800);
  /** @type {AudioContext | undefined} */
  let context;
  /** @type {((samples: Int16Array) => void) | undefined} */
  let send;
  const start = () => {
    if (!context) {
      context = new AudioContext({ sampleRate: 48000 });
      connectSpeaker(context).then((connected) => (send = connected), console.warn);
    }
    if (context.state !== "running") context.resume().catch(console.warn);
  };
  // A touch counts only when it ends.
  for (const gesture of ["keydown", "mousedown", "pointerup", "gamepadconnected"]) addEventListener(gesture, start, true);
  return {
    samples: new Uint8Array(frame.buffer),
    play() {
      if (context?.state === "running") send?.(frame);
    },
  };
}
