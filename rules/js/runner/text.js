// `TextEncoder`, `TextDecoder` and `atob` for the rules. A context has none, and a removed frame's may stop working.

const [encoder, Decoder, fromBase64] = [new TextEncoder(), TextDecoder, atob];

/** What they give and throw belongs to the realm. @param {typeof globalThis} realm */
export function textFunctions(realm) {
  /** @template T @param {() => T} call */
  function inRealm(call) {
    try {
      return call();
    } catch (error) {
      throw new realm.TypeError(/** @type {Error} */ (error).message);
    }
  }

  return {
    atob: (/** @type {string} */ text) => inRealm(() => fromBase64(text)),

    TextEncoder: class {
      encoding = "utf-8";

      encode(text = "") {
        return new realm.Uint8Array(encoder.encode(text));
      }

      /** @param {string} text @param {Uint8Array} target */
      encodeInto(text, target) {
        return inRealm(() => encoder.encodeInto(text, target));
      }
    },

    TextDecoder: class {
      #decoder;

      /** @param {string} [label] @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
      constructor(label, options) {
        this.#decoder = inRealm(() => new Decoder(label, options));
        this.encoding = this.#decoder.encoding;
      }

      /** @param {Uint8Array} [bytes] @param {{stream?: boolean}} [options] */
      decode(bytes, options) {
        return inRealm(() => this.#decoder.decode(bytes, options));
      }
    },
  };
}
