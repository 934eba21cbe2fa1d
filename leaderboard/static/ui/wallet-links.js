// Links that open a page in the browser of a wallet's own app, which is where a phone has that wallet.

const BROWSE_ROUTES = {
  Phantom: "https://phantom.app/ul/browse/",
  Solflare: "https://solflare.com/ul/v1/browse/",
  Backpack: "https://backpack.app/ul/v1/browse/",
};

/** An iPad calls itself a Mac. */
export const isPhoneOrTablet = () =>
  /Android|iPhone|iPad/.test(navigator.userAgent) ||
  (navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1);

/**
 * A link works only when the player taps it.
 * @param {{href: string, origin: string}} page
 */
export const walletLinks = ({ href, origin }) =>
  Object.entries(BROWSE_ROUTES).map(([name, route]) => ({
    name,
    href: `${route}${encodeURIComponent(href)}?ref=${encodeURIComponent(origin)}`,
  }));
