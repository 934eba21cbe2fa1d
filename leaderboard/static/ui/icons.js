// Line icons on a 24 by 24 grid. They take the colour of the text around them.

import { svg } from "./dom.js";

const PATHS = {
  play: "M7 4.5v15l13-7.5z",
  pause: "M8 5v14M16 5v14",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 4 1.5 5 3.5 5M17 6h3.5c0 4-1.5 5-3.5 5M12 15v5M8 20h8",
  door: "M6 21V4h12v17M3 21h18M14 12.5v.5",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c1-7 14-7 15 0",
  help: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19zM9.3 9.5c.3-3.2 5.4-3 5.4 0 0 2-2.7 2-2.7 4M12 17v.1",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.2L20 3.5M16.5 7l3 3",
  wallet: "M4 7h16v12H4zM4 7l12-3v3M16 13h.5",
  share: "M12 15V3.5M8 7l4-4 4 4M5 12v8h14v-8",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M8 11.5l4 4 4-4M5 20h14",
  shuffle: "M20 12a8 8 0 1 1-2.5-5.8M19 3v4.5h-4.5",
  flag: "M6 21V4M6 5h13l-3 4 3 4H6",
  map: "M4 4h16v16H4zM4 20L20 4M4 13l9-9",
  pincer: "M2.5 12H9M6 8l3.5 4L6 16M21.5 12H15M18 8l-3.5 4 3.5 4",
  rise: "M3 9l6 9L20 6M14 5.5h6.5V12",
  star: "M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6-4.4-4.2 6-.8z",
  bolt: "M13.5 2.5L5 13.5h6l-.5 8 8.5-11h-6z",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  sound: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM15.5 9c1.6 1.6 1.6 4.4 0 6M18.3 6.5c3 3 3 8 0 11",
  silence: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9.5l5 5M21 9.5l-5 5",
  eye: "M2.5 12c4-8.5 15-8.5 19 0-4 8.5-15 8.5-19 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
