// Where a reader was on a screen. It is kept in the history's entry, so Back and a reload return to it.

/** @param {string} name */
export const keptPlace = (name) => history.state?.place?.[name];

/** @param {string} name @param {unknown} value */
export function keepPlace(name, value) {
  if (keptPlace(name) === value) return;
  history.replaceState({ ...history.state, place: { ...history.state?.place, [name]: value } }, "");
}

export function forgetPlace() {
  if (history.state?.place) history.replaceState({ ...history.state, place: null }, "");
}

/** Scrolls to the kept place as the screen's parts arrive, until the reader acts. @param {AbortSignal} signal */
export function returnToPlace(signal) {
  const top = keptPlace("top") ?? 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  });
  scrollTo(0, top);
  if (top) growth.observe(document.body);
  signal.addEventListener("abort", () => growth.disconnect());
  for (const act of ["pointerdown", "wheel", "keydown"]) addEventListener(act, () => growth.disconnect(), { signal });
  const keep = () => keepPlace("top", scrollY);
  for (const act of ["click", "scrollend"]) addEventListener(act, keep, { signal, capture: true });
}
