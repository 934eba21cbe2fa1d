// Stops the page, and says why, in a browser that is too old for it.
// It is no module and keeps to the JavaScript of 2015, so that such a browser can read it.

(function () {
  const recent =
    window.AbortSignal &&
    "timeout" in AbortSignal &&
    "toSorted" in Array.prototype &&
    "HTMLDialogElement" in window &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, blue)");
  if (recent) return;

  // All that follows <plaintext> is text, so the page's modules never run. After window.stop(), Chrome draws nothing.
  document.write(`
    <main class="stack">
      <h1>This browser is too old</h1>
      <p>The games need Safari 16.2, Chrome or Edge 111, Firefox 121, or a later version.</p>
      <p>On an iPhone or iPad, every browser needs iOS 16.2 or later. Please update, or use another device.</p>
    </main>
    <plaintext hidden>`);
})();
