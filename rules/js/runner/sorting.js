// Sorts in the same way in every engine.

/**
 * Engines call a comparator on different pairs, which shows when it draws or is inconsistent.
 * @param {typeof globalThis} realm
 */
export function settleSorting(realm) {
  for (const prototype of [realm.Array.prototype, Object.getPrototypeOf(realm.Int8Array.prototype)]) {
    const { sort, slice } = prototype;
    /** @this {unknown[]} @param {Comparator} [compare] */
    prototype.sort = function (compare) {
      return typeof compare === "function" ? sortInPlace(this, compare) : sort.call(this, compare);
    };
    /** @this {unknown[]} @param {Comparator} [compare] */
    function toSorted(compare) {
      return slice.call(this).sort(compare);
    }
    Object.defineProperty(prototype, "toSorted", { value: toSorted, writable: true, configurable: true });
  }
}

/** @typedef {(a: unknown, b: unknown) => number} Comparator */

/** A stable merge sort that, like the standard's, puts `undefined` last. @param {unknown[]} list @param {Comparator} compare */
function sortInPlace(list, compare) {
  /** @type {unknown[]} */
  let from = [];
  for (let index = 0; index < list.length; index++) if (list[index] !== undefined) from.push(list[index]);
  const count = from.length;
  for (let width = 1; width < count; width *= 2) {
    /** @type {unknown[]} */
    const merged = [];
    for (let start = 0; start < count; start += 2 * width) {
      const middle = start + width < count ? start + width : count;
      const end = middle + width < count ? middle + width : count;
      for (let left = start, right = middle, place = start; place < end; place++) {
        const rightFirst = left === middle || (right < end && compare(from[left], from[right]) > 0);
        merged[place] = rightFirst ? from[right++] : from[left++];
      }
    }
    from = merged;
  }
  for (let index = 0; index < list.length; index++) list[index] = from[index];
  return list;
}
