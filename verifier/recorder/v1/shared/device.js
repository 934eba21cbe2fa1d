// The device that every game sees: its screen, navigator and storage, and what it does not have.

import { later, soon } from "./clock.js";
import { page } from "./page.js";
import { define, document, each, fire, nothing, win, words } from "./patch.js";
import { matchesMedia } from "./styles.js";
import { watch } from "./watch.js";

/** What a browser has and a replay cannot. A game finds none of them, on either side. */
const ABSENT = `scheduler Temporal SharedArrayBuffer PerformanceObserver ReportingObserver navigation ImageDecoder VideoFrame
  VideoDecoder AudioDecoder ReadableStream WritableStream TransformStream chrome orientation trustedTypes webkitRTCPeerConnection`;
/** The same, but a game that looks for one of these most likely needs it. */
const MISSED = `indexedDB caches cookieStore SharedWorker BroadcastChannel Notification RTCPeerConnection EventSource WebTransport
  SpeechRecognition webkitSpeechRecognition MediaRecorder MediaSource CompressionStream`;
const AGENT = "5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Safari/537.36";
const TOUCH_AGENT = "5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36";

const { EventTarget } = win;
const settled = () => later();

/** @param {Record<string, string>} saved What `localStorage` starts with. */
export function ownDevice(saved) {
  ownScreen();
  ownNavigator();
  ownCookies();
  define(win, {
    localStorage: storage(saved, page.onStorage),
    sessionStorage: storage({}),
    parent: win,
    isSecureContext: true,
    ...each("alert print focus blur close scroll scrollTo scrollBy", () => nothing),
    open: () => null,
    confirm: () => true,
    prompt: (_, suggested) => suggested || "Player",
  });
  for (const name of words(ABSENT)) if (!Reflect.deleteProperty(win, name)) win[name] = undefined;
  for (const name of words(MISSED)) {
    Object.defineProperty(win, name, {
      configurable: true,
      get: () => void watch.lacks.add(name),
      set(value) {
        define(win, { [name]: value });
      },
    });
  }
  define(win.history, each("pushState replaceState back forward go", () => nothing));
  define(document, {
    ...each("hidden webkitHidden fullscreen webkitIsFullScreen", () => false),
    ...each("visibilityState webkitVisibilityState", () => "visible"),
    get scrollingElement() {
      return document.documentElement;
    },
    referrer: "",
    ...each("fullscreenElement webkitFullscreenElement", () => null),
    ...each("fullscreenEnabled webkitFullscreenEnabled", () => false),
    ...each("exitFullscreen webkitExitFullscreen", () => settled),
    execCommand: () => false,
    startViewTransition(update) {
      const done = later().then(update);
      return { ready: done, finished: done, updateCallbackDone: done, skipTransition: nothing };
    },
  });
  define(win.Element.prototype, each("requestFullscreen webkitRequestFullscreen webkitRequestFullScreen", () => settled));
}

function ownScreen() {
  const [width, height] = page.screen;
  const type = width >= height ? "landscape-primary" : "portrait-primary";
  const orientation = define(new EventTarget(), { type, angle: 0, lock: settled, unlock: nothing });
  define(win, {
    ...each("innerWidth outerWidth", () => width),
    ...each("innerHeight outerHeight", () => height),
    ...each("scrollX scrollY pageXOffset pageYOffset screenX screenY screenLeft screenTop", () => 0),
    devicePixelRatio: 1,
    visualViewport: define(new EventTarget(), { width, height, scale: 1, offsetLeft: 0, offsetTop: 0 }),
    screen: { width, height, availWidth: width, availHeight: height, colorDepth: 24, pixelDepth: 24, orientation },
    matchMedia: (media) =>
      define(new EventTarget(), { media, matches: matchesMedia(`${media}`), addListener: nothing, removeListener: nothing }),
  });
  // Games learn of a touch screen from these attributes, which only some browsers have.
  for (const type of words("touchstart touchmove touchend touchcancel")) {
    for (const owner of [win, win.Document.prototype, win.HTMLElement.prototype, win.SVGElement.prototype]) {
      delete owner[`on${type}`];
    }
  }
}

function ownNavigator() {
  const agent = page.touch ? TOUCH_AGENT : AGENT;
  const vibrate = win.navigator.vibrate?.bind(win.navigator);
  define(win, {
    navigator: {
      userAgent: `Mozilla/${agent}`,
      appVersion: agent,
      appName: "Netscape",
      platform: "Linux",
      vendor: "Google Inc.",
      language: "en-US",
      languages: ["en-US", "en"],
      maxTouchPoints: page.touch ? 5 : 0,
      hardwareConcurrency: 4,
      onLine: true,
      cookieEnabled: true,
      plugins: [],
      vibrate: (/** @type {number} */ pattern) => (vibrate?.(pattern), true),
      sendBeacon: () => false,
      clipboard: { writeText: settled, readText: () => later("") },
      serviceWorker: define(new EventTarget(), { register: () => new Promise(nothing), ready: new Promise(nothing) }),
    },
    WebSocket: class extends EventTarget {
      readyState = 3;
      send = nothing;
      close = nothing;
      constructor() {
        super();
        watch.lacks.add("WebSocket");
        soon(() => ["error", "close"].forEach((type) => (fire(this, type), this[`on${type}`]?.({ type }))));
      }
    },
  });
}

function ownCookies() {
  const cookies = new Map();
  define(document, {
    get cookie() {
      return [...cookies.values()].join("; ");
    },
    set cookie(text) {
      const [pair] = `${text}`.split(";");
      cookies.set(pair.split("=")[0].trim(), pair.trim());
    },
  });
}

/** @param {Record<string, string>} saved @param {(items: Record<string, string>) => void} [changed] */
function storage(saved, changed = nothing) {
  const items = Object.assign(Object.create(null), saved);
  /** @type {Record<string | symbol, import("./patch.js").Method>} */
  const methods = {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => ((items[key] = `${value}`), changed(items)),
    removeItem: (key) => (delete items[key], changed(items)),
    clear: () => Object.keys(items).forEach(methods.removeItem),
    key: (index) => Object.keys(items)[index] ?? null,
  };
  return new Proxy(items, {
    get: (_, key) => (key === "length" ? Object.keys(items).length : (methods[key] ?? items[key])),
    set: (_, key, value) => (methods.setItem(key, value), true),
    deleteProperty: (_, key) => (methods.removeItem(key), true),
  });
}
