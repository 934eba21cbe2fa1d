// Makes this context's global object a window, with jsdom.

// @ts-ignore: it is installed only where a build runs.
import { JSDOM, VirtualConsole } from "jsdom";
import { host } from "./node.js";

export const BASE = "https://page.invalid/game/";
export const settings = JSON.parse(new TextDecoder().decode(host.read("ranked-settings.json")));
export const virtualConsole = new VirtualConsole();

new JSDOM(settings.doctype, { url: `${BASE}index.html`, runScripts: "dangerously", virtualConsole });
