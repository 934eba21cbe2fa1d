const SIDE = 48;
/** Of 255, in any colour. */
const PLAINLY_ANOTHER = 40;

/** @param {string} png In base64. */
async function thumbnail(png) {
  const file = await (await fetch(`data:image/png;base64,${png}`)).blob();
  const small = await createImageBitmap(file, { resizeWidth: SIDE, resizeHeight: SIDE, resizeQuality: "high" });
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(SIDE, SIDE).getContext("2d"));
  pen.drawImage(small, 0, 0);
  return pen.getImageData(0, 0, SIDE, SIDE).data;
}

/**
 * Gives the share of the screen that differs, and whether the first picture alone is all one colour.
 * @param {string} first @param {string} second
 */
export async function compare(first, second) {
  const [one, other] = await Promise.all([first, second].map(thumbnail));
  let differing = 0;
  for (let at = 0; at < one.length; at += 4) {
    if ([0, 1, 2].some((colour) => Math.abs(one[at + colour] - other[at + colour]) > PLAINLY_ANOTHER)) differing++;
  }
  const isBlank = (/** @type {Uint8ClampedArray} */ data) => data.every((value, at) => Math.abs(value - data[at % 4]) < 3);
  return { share: differing / SIDE ** 2, went_blank: isBlank(one) && !isBlank(other) };
}
