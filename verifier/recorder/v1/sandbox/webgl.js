// WebGL that draws nothing. Every shader compiles, and a program has the variables that its shaders declare.

import { define, each, nothing, win, words } from "../shared/patch.js";
import { WEBGL_1, WEBGL_2 } from "./webgl-names.js";

const DECLARATION = /\b(uniform|attribute|in)\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+([\w\s,[\]]+);/g;
const OBJECTS = "Buffer Framebuffer Program Renderbuffer Shader Texture Query Sampler Sync TransformFeedback VertexArrayObject UniformLocation";
const ATTRIBUTES = { alpha: true, antialias: true, depth: true, stencil: false, premultipliedAlpha: true, preserveDrawingBuffer: false };

/** @type {Record<string, string>} */
const SCALARS = { i: "int", u: "unsigned_int", b: "bool" };

const kinds = each(OBJECTS, () => class {});
const [WebGLRenderingContext, WebGL2RenderingContext] = [class {}, class {}];

/** @param {any} gl @param {string} type Such as `ivec2`. */
function numberOfType(gl, type) {
  const name = type.replace(/^([iub]?)(?=vec|mat)/, (_, letter) => `${SCALARS[letter] ?? "float"}_`);
  return gl[name.replace(/^sampler/, "sampler_").replace("uint", "unsigned_int").toUpperCase()];
}

/** @param {any} gl @param {any} program */
function link(gl, program) {
  const [uniforms, attributes] = [new Map(), new Map()];
  for (const { source = "", type: stage } of program.shaders ?? []) {
    for (const [, use, type, names] of source.replace(/\/\/.*|\/\*[^]*?\*\//g, "").matchAll(DECLARATION)) {
      if (!numberOfType(gl, type) || (use !== "uniform" && stage !== gl.VERTEX_SHADER)) continue;
      for (const [, name, length] of names.matchAll(/(\w+)\s*(?:\[([^\]]*)\])?/g)) {
        const variable = { name: length ? `${name}[0]` : name, type: numberOfType(gl, type), size: Number(length) || 1 };
        (use === "uniform" ? uniforms : attributes).set(name, variable);
      }
    }
  }
  Object.assign(program, { uniforms: [...uniforms.values()], attributes: [...attributes.values()] });
}

/** @type {import("../shared/patch.js").Members} */
const ANSWERS = {
  get drawingBufferWidth() {
    return this.canvas.width;
  },
  get drawingBufferHeight() {
    return this.canvas.height;
  },
  createShader: (type) => Object.assign(new kinds.Shader(), { type }),
  shaderSource: (shader, source) => void (shader.source = `${source}`),
  getShaderSource: (shader) => shader.source,
  attachShader: (program, shader) => void (program.shaders ??= []).push(shader),
  linkProgram(program) {
    link(this, program);
  },
  getProgramParameter(program, name) {
    const counts = { [this.ACTIVE_UNIFORMS]: program.uniforms?.length, [this.ACTIVE_ATTRIBUTES]: program.attributes?.length };
    return counts[name] ?? (name === this.ACTIVE_UNIFORM_BLOCKS ? 0 : true);
  },
  getActiveUniform: (program, index) => program.uniforms[index] ?? null,
  getActiveAttrib: (program, index) => program.attributes[index] ?? null,
  getAttribLocation: (program, name) => Math.max(program.attributes?.findIndex((/** @type {any} */ one) => one.name === name), 0),
  getUniformLocation: () => new kinds.UniformLocation(),
  getShaderParameter: () => true,
  ...each("getShaderInfoLog getProgramInfoLog", () => () => ""),
  checkFramebufferStatus() {
    return this.FRAMEBUFFER_COMPLETE;
  },
  getExtension: () => undefined,
  getParameter(name) {
    const version = this instanceof WebGL2RenderingContext ? 2 : 1;
    if (name === this.VERSION) return `WebGL ${version}.0`;
    if (name === this.SHADING_LANGUAGE_VERSION) return `WebGL GLSL ES ${version === 2 ? "3.00" : "1.0"}`;
    if (name === this.VIEWPORT || name === this.SCISSOR_BOX) return Int32Array.of(0, 0, this.canvas.width, this.canvas.height);
    if (name === this.MAX_VIEWPORT_DIMS) return Int32Array.of(4096, 4096);
    return name === this.ALIASED_LINE_WIDTH_RANGE || name === this.ALIASED_POINT_SIZE_RANGE ? Float32Array.of(1, 64) : null;
  },
};

/** @param {any} kind @param {string} names */
function fill(kind, names) {
  const members = words(names).map((word) => {
    const [name, number] = word.split("=");
    const made = name.startsWith("create") && kinds[name.slice("create".length).replace(/Array$/, "ArrayObject")];
    if (number) return [name, (kind[name] = Number(number))];
    return [name, made ? () => new made() : nothing];
  });
  define(define(kind.prototype, Object.fromEntries(members)), ANSWERS);
}

fill(WebGLRenderingContext, WEBGL_1);
fill(WebGL2RenderingContext, `${WEBGL_1} ${WEBGL_2}`);
define(win, { WebGLRenderingContext, WebGL2RenderingContext });
for (const [name, kind] of Object.entries(kinds)) win[`WebGL${name}`] = kind;

/** @param {string} kind @param {object} canvas @param {object} [options] */
export function contextOfWebGl(kind, canvas, options) {
  const gl = kind === "webgl2" ? new WebGL2RenderingContext() : new WebGLRenderingContext();
  return Object.assign(gl, { canvas, drawingBufferColorSpace: "srgb", getContextAttributes: () => ({ ...ATTRIBUTES, ...options }) });
}
