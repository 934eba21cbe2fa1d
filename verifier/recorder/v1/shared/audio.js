// Web Audio on the game's clock. The browser plays what the game schedules, shifted to the device's own clock.

import { after, cancel, later, now } from "./clock.js";
import { secondsOf } from "./durations.js";
import { bytesOf } from "./files.js";
import { aside } from "./language.js";
import { page } from "./page.js";
import { accessor, define, each, fire, nothing, silence, win, words, wrap } from "./patch.js";
import { attempt } from "./watch.js";

/** @typedef {import("./patch.js").Method} Method */
/** @typedef {{context: any, output: any, state: string, beganMs: number, shiftS: number}} Speaker */

const SAMPLE_RATE = 44_100;
/** The device's clock moves in jumps, so it is followed only once it is this far off. */
const DRIFT_S = 0.06;
const NODES = `GainNode OscillatorNode AudioBufferSourceNode BiquadFilterNode DelayNode StereoPannerNode PannerNode
  DynamicsCompressorNode ConstantSourceNode`;
const PARAMETERS = `gain frequency detune playbackRate Q delayTime pan positionX positionY positionZ threshold knee ratio attack
  release offset`;

const { AudioContext: NativeContext, BaseAudioContext } = win;
const contexts = BaseAudioContext.prototype;
const [deviceTime, destination] = [accessor(contexts, "currentTime").get, accessor(contexts, "destination").get];
const { resume } = NativeContext.prototype;

/** @type {Map<object, Speaker>} */
const speakers = new Map();
/** The context of each parameter, and the value that the game last gave it. @type {WeakMap<object, {context: any, value: number}>} */
const parameters = new WeakMap();
let isMuted = false;

/** @param {boolean} muted */
export function muteAudio(muted) {
  isMuted = muted;
  for (const { output } of speakers.values()) output.gain.value = Number(!muted);
}

/** A browser starts sound only within a person's own gesture. */
export function wakeAudio() {
  for (const { context, state } of speakers.values()) if (state === "running") resume.call(context).catch(nothing);
}

/** @param {any} context @param {number} [time] */
function onDevice(context, time = 0) {
  const speaker = speakers.get(context);
  if (!speaker) return time;
  const shiftS = deviceTime.call(context) - context.currentTime;
  if (Math.abs(shiftS - speaker.shiftS) > DRIFT_S) speaker.shiftS = shiftS;
  return Math.max(time + speaker.shiftS, 0);
}

/** The sandbox never refuses a sound, so the browser's refusal must not reach the game. @param {() => unknown} call */
function quietly(call) {
  try {
    if (page.inBrowser) call();
  } catch {
    // That sound is not heard.
  }
}

class AudioContext extends NativeContext {
  constructor({ sampleRate = SAMPLE_RATE } = {}) {
    super({ sampleRate });
    silence(this, "statechange");
    const output = this.createGain();
    output.connect(destination.call(this));
    output.gain.value = Number(!isMuted);
    speakers.set(this, { context: this, output: define(output, { maxChannelCount: 2 }), state: "running", beganMs: now(), shiftS: 0 });
  }
}

function ownContexts() {
  /** @param {string} state @returns {Method} */
  const becoming = (state) => function (old) {
    quietly(() => old.call(this).catch(nothing));
    const speaker = /** @type {Speaker} */ (speakers.get(this));
    speaker.state = state;
    return later();
  };
  wrap(NativeContext.prototype, { resume: becoming("running"), suspend: becoming("suspended"), close: becoming("closed") });
  define(AudioContext.prototype, {
    ...each("baseLatency outputLatency", () => 0),
    get currentTime() {
      return (now() - (speakers.get(this)?.beganMs ?? 0)) / 1000;
    },
    get state() {
      return speakers.get(this)?.state;
    },
    get destination() {
      return speakers.get(this)?.output;
    },
    getOutputTimestamp() {
      return { contextTime: this.currentTime, performanceTime: now() };
    },
  });
  wrap(contexts, {
    decodeAudioData(old, data, done) {
      const [duration, { sampleRate }] = [secondsOf(bytesOf(data)), this];
      const length = Math.ceil(duration * sampleRate);
      const silent = () => this.createBuffer(2, length, sampleRate);
      const decoded = page.inBrowser ? old.call(this, data.slice(0)).catch(silent) : silent();
      return later(decoded).then((buffer) => {
        define(buffer, { duration, length });
        attempt(() => done?.(buffer));
        return buffer;
      });
    },
  });
  wrap(win.OfflineAudioContext.prototype, {
    async startRendering(old) {
      silence(this, "complete statechange");
      const renderedBuffer = await later(old.call(this));
      fire(this, "complete", { renderedBuffer });
      return renderedBuffer;
    },
  });
  wrap(win.Worklet?.prototype, {
    addModule(old, address) {
      return later(old.call(this, address).catch(nothing));
    },
  });
  define(win, { AudioContext, webkitAudioContext: AudioContext });
}

function ownParameters() {
  const prototype = win.AudioParam.prototype;
  const value = accessor(prototype, "value");
  for (const { prototype: nodes } of words(NODES).map((kind) => win[kind])) {
    for (const name of words(PARAMETERS).filter((one) => Object.hasOwn(nodes, one))) {
      const { get } = accessor(nodes, name);
      Object.defineProperty(nodes, name, {
        get() {
          const parameter = get.call(this);
          if (!parameters.has(parameter)) parameters.set(parameter, { context: this.context, value: parameter.defaultValue });
          return parameter;
        },
      });
    }
  }
  define(prototype, {
    get value() {
      return parameters.get(this)?.value ?? 0;
    },
    set value(number) {
      parameters.set(this, { context: parameters.get(this)?.context, value: +number });
      quietly(() => value.set.call(this, number));
    },
  });
  /** @param {number} place Which argument is a time. @returns {Method} */
  const scheduling = (place) => function (old, ...given) {
    const known = parameters.get(this);
    if (known && place === 1 && typeof given[0] === "number" && given[1] <= known.context?.currentTime) known.value = given[0];
    quietly(() => old.apply(this, given.map((one, at) => (at === place ? onDevice(known?.context, one) : one))));
    return this;
  };
  wrap(prototype, {
    ...each("setValueAtTime linearRampToValueAtTime exponentialRampToValueAtTime setTargetAtTime setValueCurveAtTime", () => scheduling(1)),
    ...each("cancelScheduledValues cancelAndHoldAtTime", () => scheduling(0)),
  });
}

function ownSources() {
  /** @type {WeakMap<object, {timer: number, atS: number}>} */
  const endings = new WeakMap();
  /** @param {any} source @param {number} atS */
  function endAt(source, atS) {
    const last = endings.get(source);
    if (!speakers.has(source.context) || !(atS < (last?.atS ?? Infinity))) return;
    cancel(last?.timer);
    endings.set(source, { atS, timer: after((atS - source.context.currentTime) * 1000, () => fire(source, "ended")) });
  }
  /** @type {Method} */
  function start(old, when = 0, ...rest) {
    silence(this, "ended");
    quietly(() => old.call(this, onDevice(this.context, when), ...rest));
    if (!this.buffer || this.loop) return;
    const [offset = 0, duration = this.buffer.duration - offset] = rest;
    endAt(this, Math.max(when, this.context.currentTime) + duration / this.playbackRate.value);
  }
  wrap(win.AudioBufferSourceNode.prototype, { start });
  wrap(win.AudioScheduledSourceNode.prototype, {
    start,
    stop(old, when = 0) {
      quietly(() => old.call(this, onDevice(this.context, when)));
      endAt(this, when);
    },
  });
}

export function ownAudio() {
  ownContexts();
  ownParameters();
  ownSources();
  wrap(win.AudioNode.prototype, each("connect disconnect", () => /** @type {Method} */ function (old, ...given) {
    quietly(() => old.apply(this, given));
    return given[0];
  }));
  define(win.AnalyserNode.prototype, {
    ...each("getByteFrequencyData getFloatTimeDomainData", () => (/** @type {any} */ array) => void array.fill(0)),
    getByteTimeDomainData: (array) => void array.fill(128),
    getFloatFrequencyData: (array) => void array.fill(-Infinity),
  });
  const processors = win.ScriptProcessorNode.prototype;
  const process = accessor(processors, "onaudioprocess");
  define(processors, {
    set onaudioprocess(/** @type {any} */ handler) {
      process?.set.call(this, handler && ((/** @type {unknown} */ event) => aside(() => handler.call(this, event))));
    },
  });
}
