// Reads the page's own part of a link, as people and their programs send it.

/** Where a link has ended, and a sentence, a bracket or a tracker's tail goes on. */
const BEYOND_THE_LINK = /[^!-~]|[?&#<>"'`()[\]{}*|\\]/;

/**
 * Gives `name/rest` for `#/name/rest`, `#/Name/rest).`, `#%2Fname%2Frest` and `#!/name/rest?utm_source=x`.
 * @param {string} fragment
 */
export function pathOf(fragment) {
  const text = unescaped(unescaped(fragment)).replace(/^[#!/]+/, "");
  // A host's own ID may hold any punctuation.
  if (text.includes("/user:")) return fragment.replace(/^[#!/]+/, "");
  const [name, ...rest] = text.split(BEYOND_THE_LINK)[0].replace(/[^\w-]+$/, "").split(/\/+/);
  return [name.toLowerCase(), ...rest].join("/");
}

/** Byte by byte, since only ASCII can be part of a path, and an escape may have been cut short. @param {string} text */
const unescaped = (text) => text.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** Makes a link to another page open in a new tab. @param {HTMLAnchorElement} link */
export function openOutside(link) {
  if (!link.protocol.startsWith("http") || link.href.split("#")[0] === location.href.split("#")[0]) return;
  link.target = "_blank";
  link.rel = "noopener";
}

/** For a page of the site's own. Those that are no game refuse to be framed. */
export function keepFrameToThisPage() {
  if (window === top) return;
  addEventListener("click", (click) => {
    const link = click.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (link) openOutside(link);
  });
}
