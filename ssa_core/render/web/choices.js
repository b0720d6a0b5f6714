// What is chosen in a hop view, as the parameters of an address.

export function stateIn({ show, square, hop, hop2 }) {
  return {
    map: show === "evidence" ? "evidence" : "attention",
    square: ["identity", "cosine"].includes(square) ? square : "product",
    hops: [hopsIn(hop), hopsIn(hop2)],
  };
}

/** An address counts from 1, and may name two. */
function hopsIn(parameter) {
  const numbers = new Set(parameter?.match(/[1-9]\d*/g));
  return [...numbers].slice(0, 2).map((number) => Number(number) - 1);
}

/** A default is an empty string, and is left out of the address. */
export function parametersOf({ map, square, hops }, options = {}) {
  const [hop, hop2] = hops.map((pinned) => pinned.map((index) => index + 1).join());
  const show = map === "attention" || options.map ? "" : map;
  return { show, square: square === "product" ? "" : square, hop, hop2 };
}

/** Change the address in place. An empty value removes its parameter. */
export function setParameters(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  replaceAddress(url);
}

export function replaceAddress(url) {
  try {
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  } catch {
    // A browser limits how often. The next choice writes them all again.
  }
}
