// `<audio>`, `<video>` and speech on the game's clock. The browser plays along, and the game never hears from it.

import { after, cancel, later, now, soon } from "./clock.js";
import { secondsOf } from "./durations.js";
import { fileAt, nativeAddress, resolve } from "./files.js";
import { page } from "./page.js";
import { accessor, clamp, define, fire, nothing, silence, win, withHandlers, words, wrap } from "./patch.js";

/** @typedef {{address: string, duration: number, isReady: boolean, atS: number, sinceMs: number | null, timer: number}} Playback */

const LOADED = "durationchange loadedmetadata loadeddata canplay canplaythrough";
const EVENTS = `${LOADED} loadstart progress suspend abort error emptied stalled play playing pause waiting seeking seeked ended
  timeupdate ratechange volumechange resize`;
const SPOKEN_MS_PER_CHARACTER = 60;

const prototype = win.HTMLMediaElement.prototype;
const { play, pause } = prototype;
const [source, position, volume] = words("src currentTime volume").map((name) => accessor(prototype, name));

/** @type {WeakMap<object, Playback>} */
const playbacks = new WeakMap();
/** @type {Set<any>} */
const playing = new Set();
let isMuted = false;

/** Makes the browser's own playback agree with the game's. @param {any} element */
function follow(element) {
  if (!page.inBrowser) return;
  if (isMuted || !playing.has(element)) return pause.call(element);
  if (Math.abs(position.get.call(element) - element.currentTime) > 0.1) position.set.call(element, element.currentTime);
  play.call(element).catch(nothing);
}

/** @param {boolean} muted */
export function muteMedia(muted) {
  isMuted = muted;
  playing.forEach(follow);
}

export const wakeMedia = () => playing.forEach(follow);

/** @param {any} element @param {string} address */
function load(element, address) {
  silence(element, EVENTS);
  cancel(playbacks.get(element)?.timer);
  playing.delete(element);
  const file = address ? fileAt(address) : undefined;
  const playback = { address, duration: file ? secondsOf(file.bytes) : NaN, isReady: false, atS: 0, sinceMs: null, timer: 0 };
  playbacks.set(element, playback);
  if (page.inBrowser && file) source.set.call(element, nativeAddress(file));
  if (!address) return playback;
  soon(() => {
    if (playbacks.get(element) !== playback) return;
    playback.isReady = Boolean(file);
    for (const type of words(file ? LOADED : "error")) fire(element, type);
    if (file && element.autoplay) element.play();
  });
  return playback;
}

/** @param {any} element @returns {string} */
const addressInHtml = (element) =>
  [element, ...element.querySelectorAll("source")].map((one) => one.getAttribute("src")).find((address) => address && fileAt(address)) ?? "";

/** @param {any} element @returns {Playback} */
const playbackOf = (element) => playbacks.get(element) ?? load(element, addressInHtml(element));

/** @param {any} element @param {number} atS @param {boolean} plays */
function seek(element, atS, plays) {
  const playback = playbackOf(element);
  cancel(playback.timer);
  Object.assign(playback, { atS, sinceMs: plays ? now() : null });
  playing[plays ? "add" : "delete"](element);
  if (plays && playback.duration) {
    playback.timer = after(((playback.duration - atS) * 1000) / (element.playbackRate || 1), () => {
      seek(element, element.loop ? 0 : playback.duration, element.loop);
      if (!element.loop) for (const type of words("timeupdate pause ended")) fire(element, type);
    });
  }
  // The browser's sound began a little later than the game's, and is left to finish.
  if (plays || atS !== playback.duration) follow(element);
}

function ownElements() {
  const hasOtherThanOgg = Object.keys(page.files).some((name) => /\.(mp3|m4a)$/i.test(name));
  define(prototype, {
    get src() {
      const { address } = playbackOf(this);
      return address && resolve(address);
    },
    set src(address) {
      load(this, `${address}`);
    },
    get duration() {
      return playbackOf(this).isReady ? playbackOf(this).duration : NaN;
    },
    get readyState() {
      return playbackOf(this).isReady ? 4 : 0;
    },
    get paused() {
      return !playing.has(this);
    },
    get ended() {
      return this.currentTime >= this.duration;
    },
    get currentTime() {
      const { atS, sinceMs } = playbackOf(this);
      return atS + (sinceMs === null ? 0 : ((now() - sinceMs) / 1000) * this.playbackRate);
    },
    set currentTime(atS) {
      seek(this, clamp(+atS || 0, 0, playbackOf(this).duration || 0), !this.paused);
    },
    get volume() {
      return volume.get.call(this);
    },
    set volume(level) {
      silence(this, EVENTS);
      volume.set.call(this, clamp(+level || 0, 0, 1));
    },
    networkState: 1,
    error: null,
    play() {
      if (this.paused) {
        seek(this, this.currentTime >= playbackOf(this).duration ? 0 : this.currentTime, true);
        soon(() => words("play playing").forEach((type) => fire(this, type)));
      }
      return later();
    },
    pause() {
      if (!this.paused) soon(() => fire(this, "pause"));
      seek(this, this.currentTime, false);
    },
    load() {
      load(this, playbacks.get(this)?.address || addressInHtml(this));
    },
    // Not every browser plays Ogg, so a game that has a choice is told to take another.
    canPlayType: (type) => ((hasOtherThanOgg ? /mpeg|mp3|mp4|m4a|aac|wav/ : /^(audio|video)\//).test(type) ? "probably" : ""),
  });
  wrap(prototype, {
    cloneNode(old, deep) {
      const copy = old.call(this, deep);
      load(copy, playbackOf(this).address);
      return copy;
    },
  });
  win.Audio = new Proxy(win.Audio, {
    construct(kind, [address], made) {
      const element = Reflect.construct(kind, [], made);
      if (address !== undefined) load(element, `${address}`);
      return element;
    },
  });
}

function ownSpeech() {
  const { speechSynthesis, SpeechSynthesisUtterance: Native, EventTarget } = win;
  class SpeechSynthesisUtterance extends EventTarget {
    constructor(text = "") {
      super();
      Object.assign(this, { text, lang: "", pitch: 1, rate: 1, volume: 1 });
    }
  }
  define(win, {
    SpeechSynthesisUtterance: withHandlers(SpeechSynthesisUtterance, "start end"),
    speechSynthesis: define(new EventTarget(), {
      speaking: false,
      getVoices: () => [],
      speak(utterance) {
        const { text, lang, pitch, rate, volume } = utterance;
        if (!isMuted) speechSynthesis?.speak(Object.assign(new Native(text), { lang, pitch: +pitch || 1, rate: +rate || 1, volume: +volume || 0 }));
        soon(() => fire(utterance, "start"));
        after(`${text}`.length * SPOKEN_MS_PER_CHARACTER, () => fire(utterance, "end"));
      },
      cancel: () => speechSynthesis?.cancel(),
      pause: nothing,
      resume: nothing,
    }),
  });
}

export function ownMedia() {
  ownElements();
  ownSpeech();
}
