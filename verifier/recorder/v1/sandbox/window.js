// Makes this context's global object a window, with jsdom.

// @ts-ignore: it is installed only where a build runs.
import { JSDOM, VirtualConsole } from "jsdom";
// @ts-ignore
import frames from "jsdom/lib/jsdom/living/nodes/HTMLFrameElement-impl.js";
import { host } from "./node.js";

export const BASE = "https://page.invalid/game/";
export const settings = JSON.parse(new TextDecoder().decode(host.read("ranked-settings.json")));
export const virtualConsole = new VirtualConsole();

// This context can be only one window. In a browser, a game cannot see into its frames either.
Object.assign(frames.implementation.prototype, { _htmlElementAttributeChangeSteps() {}, _htmlElementPostConnectionSteps() {} });

new JSDOM(settings.doctype, { url: `${BASE}index.html`, runScripts: "dangerously", virtualConsole });
