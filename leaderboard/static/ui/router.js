// Shows one screen at a time, by the address's fragment, with a tab bar for the main ones.

import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { pathOf } from "./links.js";
import { forgetPlace, returnToPlace } from "./place.js";

/**
 * `screens` maps the first part of `#/name/rest` to `({argument, signal}) => children`; "" is the home screen.
 * `signal` aborts as the screen is left. `tabs` is a list of `{screen, label, icon, also: [screen, …]}`.
 * The screens go in `main`. With `isolate`, the page is a game's own, and keeps its styles, its scrolling and its other fragments.
 */
export function startRouter(screens, tabs, main = document.querySelector("main"), isolate = undefined) {
  const bar = h("nav", { class: "tabs", "aria-label": "Sections" });
  if (tabs.length > 1) main.before(isolate?.(bar) ?? bar);
  if (!isolate) history.scrollRestoration = "manual";
  main.tabIndex = -1;
  let leaving;

  function draw() {
    const path = pathOf(location.hash);
    const [asked, ...rest] = path.split("/");
    const name = Object.hasOwn(screens, asked) ? asked : "";
    const isOurs = !isolate || name === asked;
    if (!isOurs && leaving) return;
    if (isOurs && location.hash && location.hash !== `#/${path}`) history.replaceState(history.state, "", `#/${path}`);
    const tabLink = ({ screen, label, icon: picture, also = [] }) =>
      h(
        "a",
        { href: `#/${screen}`, "aria-current": [screen, ...also].includes(name) && "page" },
        icon(picture),
        label,
      );
    leaving?.abort();
    leaving = new AbortController();
    show(bar, tabs.map(tabLink));
    main.focus({ preventScroll: true });
    show(main, screens[name]({ argument: rest.join("/"), signal: leaving.signal }));
    if (!isolate) returnToPlace(leaving.signal);
    else if (main.getBoundingClientRect().top < 0) main.parentElement.scrollIntoView();
  }

  addEventListener("hashchange", draw);
  draw();
}

/** Opens a screen, afresh if it is the one on show. */
export function go(path) {
  if (location.hash === `#/${path}`) {
    forgetPlace();
    dispatchEvent(new Event("hashchange"));
  } else location.hash = `#/${path}`;
}
