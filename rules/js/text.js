// Text as the verifier reads it.

// Not `trim`, which takes a byte-order mark for a space and leaves some separators.
const SPACE = /[\p{White_Space}\x1c-\x1f]/u;
const FORBIDDEN = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;

export function strip(text) {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text[start])) start++;
  while (start < end && SPACE.test(text[end - 1])) end--;
  return text.slice(start, end);
}

/** The first control character, line break, direction override or lone surrogate, as `U+000A`, or null. */
export function forbiddenCharacter(text) {
  const found = FORBIDDEN.exec(text);
  return found && `U+${found[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}
