// Lets Back close a sheet and stay on its screen.
//
// A sheet adds a spare entry to the history, with the same address. A sheet that is closed some other way leaves that
// entry, since a step back by script could undo whatever the sheet's button opens. The next Back passes over it.

/** @type {HTMLDialogElement[]} */
let dialogs = [];
/** The address, if the current entry is a spare one. @type {string | undefined} */
let spareOf = history.state?.spareOf;

const openDialogs = () => (dialogs = dialogs.filter(({ open }) => open));

/** @param {HTMLDialogElement} dialog */
export function closeOnBack(dialog) {
  dialogs = [...openDialogs(), dialog];
  addSpareEntry();
}

/** A frame shares its history with the page around it, and adds nothing to that. */
function addSpareEntry() {
  if (window !== top || history.state?.spareOf) return;
  spareOf = location.href;
  history.pushState({ ...history.state, spareOf }, "");
}

addEventListener("popstate", () => {
  const isSameScreen = spareOf === location.href && !history.state?.spareOf;
  spareOf = history.state?.spareOf;
  if (!isSameScreen) return openDialogs().forEach((dialog) => dialog.close());
  if (!openDialogs().length) return history.back();
  dialogs.pop()?.close();
  if (dialogs.length) addSpareEntry();
});
// `pushState` fires no "popstate", but the router tells of each screen.
addEventListener("hashchange", () => (spareOf = history.state?.spareOf));
