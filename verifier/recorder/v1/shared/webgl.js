// WebGL. Every game finds the same limits and extensions, which nearly every device has.

import { readPixels } from "./canvas.js";
import { page } from "./page.js";
import { each, nothing, win, words, wrap } from "./patch.js";
import { follow, watch } from "./watch.js";

/** @typedef {import("./patch.js").Method} Method */

const LIMITS = {
  ...each("MAX_TEXTURE_SIZE MAX_CUBE_MAP_TEXTURE_SIZE MAX_RENDERBUFFER_SIZE", () => 4096),
  ...each("MAX_TEXTURE_IMAGE_UNITS MAX_VERTEX_TEXTURE_IMAGE_UNITS MAX_VERTEX_ATTRIBS", () => 16),
  ...each("MAX_VERTEX_UNIFORM_VECTORS MAX_3D_TEXTURE_SIZE MAX_ARRAY_TEXTURE_LAYERS", () => 256),
  ...each("MAX_SAMPLES MAX_DRAW_BUFFERS MAX_COLOR_ATTACHMENTS", () => 4),
  ...each("VENDOR RENDERER", () => "WebGL"),
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: 32,
  MAX_FRAGMENT_UNIFORM_VECTORS: 224,
  MAX_UNIFORM_BUFFER_BINDINGS: 24,
  MAX_VARYING_VECTORS: 15,
};
const COMMON = "EXT_texture_filter_anisotropic OES_texture_float_linear EXT_color_buffer_half_float WEBGL_lose_context";
const EXTENSIONS = {
  WebGL2RenderingContext: `${COMMON} EXT_color_buffer_float EXT_float_blend`,
  WebGLRenderingContext: `${COMMON} ANGLE_instanced_arrays EXT_blend_minmax EXT_frag_depth EXT_sRGB EXT_shader_texture_lod
    OES_element_index_uint OES_standard_derivatives OES_texture_float OES_texture_half_float OES_texture_half_float_linear
    OES_vertex_array_object WEBGL_color_buffer_float WEBGL_depth_texture WEBGL_draw_buffers`,
};
/** A game that has drawn in so many ticks in a row will draw in the next. */
const STEADY_TICKS = 10;

const FOLLOWED = /^(uniform(Matrix)?\d|draw(Arrays|Elements)|buffer(Sub)?Data$)/;
/** Of an array, a trace follows only so many. */
const FOLLOWED_NUMBERS = 64;

/** Stands for an extension that is not there. */
const ABSENT = new Proxy({}, { get: (_, name) => (/^[a-z]/.test(String(name)) ? () => ({}) : 0) });

/** Catching up is cheaper without the pictures that nobody will see. @param {any} prototype */
function skipUnseen(prototype) {
  let [onScreen, lastTick, streak] = [true, -1, 0];
  wrap(prototype, {
    bindFramebuffer(old, target, buffer) {
      if (target !== this.READ_FRAMEBUFFER) onScreen = !buffer;
      old.call(this, target, buffer);
    },
    ...each("clear drawArrays drawElements drawArraysInstanced drawElementsInstanced", () => /** @type {Method} */ function (old, ...given) {
      if (page.undrawn) return;
      if (lastTick !== watch.tick) [streak, lastTick] = [lastTick === watch.tick - 1 ? streak + 1 : 0, watch.tick];
      const isSkipped = page.unseen && onScreen && streak > STEADY_TICKS && !page.trust.includes("pixels");
      if (!isSkipped || !this.canvas.isConnected) old.apply(this, given);
    }),
  });
}

/**
 * What a game draws with WebGL, for a trace. An engine that asks for a program's variables sets only those that the
 * browser's compiler kept, so its uniforms are left out.
 * @param {any} prototype
 */
function followDrawing(prototype) {
  let asksForVariables = false;
  wrap(prototype, {
    getActiveUniform(old, ...given) {
      asksForVariables = true;
      return old.apply(this, given);
    },
  });
  for (const name of Object.getOwnPropertyNames(prototype).filter((one) => FOLLOWED.test(one))) {
    const isUniform = name.startsWith("uniform");
    wrap(prototype, {
      [name](old, ...given) {
        const numbers = given.slice(Number(isUniform)).flatMap((one) => (one?.length ? Array.prototype.slice.call(one, 0, FOLLOWED_NUMBERS) : [one]));
        if (!isUniform || !asksForVariables) follow(name, numbers);
        old.apply(this, given);
      },
    });
  }
}

export function ownWebGl() {
  for (const [kind, names] of Object.entries(EXTENSIONS)) {
    const prototype = win[kind]?.prototype;
    if (!prototype) continue;
    const limits = new Map(Object.entries(LIMITS).map(([name, limit]) => [prototype[name] ?? name, limit]));
    wrap(prototype, {
      getParameter(old, name) {
        return limits.get(name) ?? old.call(this, name);
      },
      getSupportedExtensions: () => words(names),
      getExtension(old, name) {
        if (!words(names).includes(name)) return null;
        return name === "WEBGL_lose_context" ? { loseContext: nothing, restoreContext: nothing } : (old.call(this, name) ?? ABSENT);
      },
      getShaderPrecisionFormat: () => ({ rangeMin: 127, rangeMax: 127, precision: 23 }),
      getError: () => 0,
      isContextLost: () => false,
      readPixels(old, ...given) {
        const target = given[6];
        if (!ArrayBuffer.isView(target)) return old.apply(this, given);
        const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength).fill(0);
        readPixels(this, `${given.slice(0, 4)}`, bytes, () => (old.apply(this, given), bytes));
      },
    });
    if (page.inBrowser) skipUnseen(prototype);
    if (watch.trace) followDrawing(prototype);
  }
  for (const kind of [win.HTMLCanvasElement, win.OffscreenCanvas]) {
    wrap(kind?.prototype, {
      getContext(old, type, options) {
        if (type === "webgpu") return null;
        return old.call(this, type, /webgl/.test(type) ? { ...options, failIfMajorPerformanceCaveat: false } : options);
      },
    });
  }
}
