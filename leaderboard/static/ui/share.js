// Hands a link or a code to a friend.

import { h } from "./dom.js";
import { openSheet } from "./sheet.js";
import { toast } from "./toast.js";

export async function copyText(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied.`);
  } catch {
    // A plain-http page has no clipboard.
    const field = h("input", { value: text.replaceAll("\n", " "), readonly: true });
    openSheet(`Copy the ${what.toLowerCase()}`, h("label", { class: "field" }, what, field));
    field.select();
  }
}

export const shareLink = (url, title) => share({ url, title }, url, "Link");

export const shareText = (text, what) => share({ text }, text, what);

async function share(data, text, what) {
  try {
    await navigator.share(data);
  } catch (error) {
    if (error.name !== "AbortError") await copyText(text, what);
  }
}
