// Web Audio that makes no sound.

import { define, each, nothing, win, withHandlers } from "../shared/patch.js";

/** Each kind of node, with the first value of each of its parameters. @type {Record<string, Record<string, number>>} */
const NODES = {
  Gain: { gain: 1 },
  Oscillator: { frequency: 440, detune: 0 },
  AudioBufferSource: { playbackRate: 1, detune: 0 },
  ConstantSource: { offset: 1 },
  BiquadFilter: { frequency: 350, detune: 0, Q: 1, gain: 0 },
  Delay: { delayTime: 0 },
  StereoPanner: { pan: 0 },
  Panner: each("positionX positionY positionZ orientationX orientationY orientationZ", () => 0),
  DynamicsCompressor: { threshold: -24, knee: 30, ratio: 12, attack: Math.fround(0.003), release: 0.25 },
  ...each("Analyser Convolver WaveShaper ChannelMerger ChannelSplitter ScriptProcessor IIRFilter", () => ({})),
  ...each("MediaElementAudioSource MediaStreamAudioDestination AudioDestination AudioWorklet", () => ({})),
};
const SCHEDULING = `setValueAtTime linearRampToValueAtTime exponentialRampToValueAtTime setTargetAtTime setValueCurveAtTime
  cancelScheduledValues cancelAndHoldAtTime`;

const { EventTarget } = win;
const done = async () => {};

class AudioParam {
  constructor(defaultValue = 0) {
    this.defaultValue = defaultValue;
  }
}

class AudioBuffer {
  /** @type {Float32Array[]} */
  #channels = [];
  copyFromChannel = nothing;

  /** @param {{length: number, sampleRate: number, numberOfChannels?: number}} options */
  constructor({ length, sampleRate, numberOfChannels = 1 }) {
    if (!(length >= 1 && sampleRate >= 3000)) throw new RangeError("A buffer needs a length and a sample rate");
    this.length = length >>> 0;
    Object.assign(this, { sampleRate, numberOfChannels, duration: this.length / sampleRate });
  }

  /** @param {number} channel */
  getChannelData(channel) {
    return (this.#channels[channel] ??= new Float32Array(this.length));
  }

  /** @param {Float32Array} samples @param {number} channel */
  copyToChannel(samples, channel, start = 0) {
    this.getChannelData(channel).set(samples.subarray(0, this.length - start), start);
  }
}

class AudioNode extends EventTarget {
  /** @param {object} context @param {object} [options] */
  constructor(context, options) {
    super();
    this.context = context;
    for (const [name, value] of Object.entries(Object(options) === options ? Object(options) : {})) if (!(this[name] instanceof AudioParam)) this[name] = value;
  }
}

class AudioScheduledSourceNode extends AudioNode {}
class BaseAudioContext extends EventTarget {
  audioWorklet = new Worklet();
  listener = {
    ...each("setPosition setOrientation", () => nothing),
    ...each("positionX positionY positionZ forwardX forwardY forwardZ upX upY upZ", () => new AudioParam()),
  };

  /** @param {{sampleRate: number}} options */
  constructor({ sampleRate }) {
    super();
    this.sampleRate = sampleRate;
  }
}
class AudioContext extends BaseAudioContext {}
class Worklet {}
class PeriodicWave {}

class OfflineAudioContext extends BaseAudioContext {
  /** @type {any} */
  #options;

  /** @param {any} channels @param {number} length @param {number} sampleRate */
  constructor(channels, length, sampleRate) {
    const options = typeof channels === "object" ? channels : { numberOfChannels: channels, length, sampleRate };
    super(options);
    [this.#options, this.length] = [options, options.length];
  }

  async startRendering() {
    return new AudioBuffer(this.#options);
  }
}

/** A member that is made when it is first read. @param {string} name @param {(owner: any) => object} make */
function kept(name, make) {
  const made = new WeakMap();
  return {
    /** @returns {object} */
    get [name]() {
      return made.get(this) ?? made.set(this, make(this)).get(this);
    },
  };
}

for (const [name, parameters] of Object.entries(NODES)) {
  const kind = class extends (/^(Oscillator|AudioBufferSource|ConstantSource)$/.test(name) ? AudioScheduledSourceNode : AudioNode) {};
  for (const [parameter, first] of Object.entries(parameters)) define(kind.prototype, kept(parameter, () => new AudioParam(first)));
  win[`${name}Node`] = kind;
  define(BaseAudioContext.prototype, {
    [`create${name.replace("Audio", "")}`]() {
      return new kind(this);
    },
  });
}

define(AudioParam.prototype, { ...each(SCHEDULING, () => nothing), value: 0, minValue: -3.4e38, maxValue: 3.4e38 });
define(AudioNode.prototype, { ...each("connect disconnect", () => nothing), channelCount: 2, numberOfInputs: 1, numberOfOutputs: 1 });
define(withHandlers(AudioScheduledSourceNode, "ended").prototype, each("start stop", () => nothing));
define(win.AudioBufferSourceNode.prototype, { start: nothing, buffer: null, loop: false });
define(win.OscillatorNode.prototype, { setPeriodicWave: nothing, type: "sine" });
define(win.PannerNode.prototype, each("setPosition setOrientation", () => nothing));
define(win.AudioWorkletNode.prototype, { port: { postMessage: nothing, start: nothing }, parameters: { get: () => new AudioParam() } });
define(win.BiquadFilterNode.prototype, { getFrequencyResponse: nothing, type: "lowpass" });
define(win.AnalyserNode.prototype, {
  fftSize: 2048,
  get frequencyBinCount() {
    return this.fftSize / 2;
  },
});
define(Worklet.prototype, { addModule: done });
define(AudioContext.prototype, each("resume suspend close", () => done));
define(BaseAudioContext.prototype, kept("destination", (context) => new AudioNode(context)));
define(BaseAudioContext.prototype, {
  currentTime: 0,
  decodeAudioData: nothing,
  createPeriodicWave: () => new PeriodicWave(),
  createBuffer: (numberOfChannels, length, sampleRate) => new AudioBuffer({ numberOfChannels, length, sampleRate }),
});
withHandlers(OfflineAudioContext, "complete");
define(win, { AudioParam, AudioBuffer, AudioNode, AudioScheduledSourceNode, BaseAudioContext, AudioContext, OfflineAudioContext, Worklet, PeriodicWave });
