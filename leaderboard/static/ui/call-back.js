// Calls a player back to this tab: by its title, a sound, a vibration, and a notification where they allow it.

import { h } from "./dom.js";
import { playSound } from "./sound.js";

const VIBRATION_MS = [200, 100, 200];
const WORKER = new URL("notification-worker.js", import.meta.url);

/**
 * The title and the notification stay until `signal` aborts.
 * @param {string} text
 * @param {AbortSignal} signal
 */
export function callBack(text, signal) {
  const title = document.title;
  document.title = `${text} · ${title}`;
  signal.addEventListener("abort", () => (document.title = title));
  ring(text, signal);
}

/**
 * All of a call but the title.
 * @param {string} text
 * @param {AbortSignal} signal
 */
export function ring(text, signal) {
  navigator.vibrate?.(VIBRATION_MS);
  playSound("call");
  if (permission() === "granted" && (document.hidden || !document.hasFocus())) notify(text, signal).catch(() => {});
}

/** A button that asks for notifications, where the browser has them and has not been told either way. */
export function notificationOffer(label = "Notify me when someone is here") {
  if (permission() === "granted") startWorker();
  if (permission() !== "default") return null;
  async function onclick() {
    if ((await Notification.requestPermission()) === "granted") startWorker();
    button.hidden = permission() !== "default";
  }
  const button = h("button", { class: "quiet-link", onclick }, label);
  return button;
}

const permission = () => ("Notification" in window && navigator.serviceWorker ? Notification.permission : "denied");

/** A phone shows a notification only through a service worker. */
const startWorker = () => navigator.serviceWorker.register(WORKER).catch(() => {});

/**
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function notify(text, signal) {
  const worker = await navigator.serviceWorker.getRegistration(WORKER);
  await worker?.showNotification(text, { tag: "match", data: location.href });
  const close = async () => (await worker?.getNotifications({ tag: "match" }))?.forEach((each) => each.close());
  if (signal.aborted) await close();
  else signal.addEventListener("abort", close);
}
