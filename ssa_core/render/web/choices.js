// Converting a hop view's state to and from URL parameters.

export function parseState({ show, square, hop, hop2, view, word, word2 }) {
  return {
    map: ["mean", "evidence"].includes(show) ? show : "attention",
    view: ["flow", "map", "alike"].includes(view) ? view : "hops",
    square: ["identity", "cosine"].includes(square) ? square : "product",
    hops: [parseHops(hop), parseHops(hop2)],
    word: parseWord(word, 0) ?? parseWord(word2, 1),
  };
}

/** Parse up to two hop numbers, which count from 1 in a URL. */
function parseHops(parameter) {
  const numbers = new Set(parameter?.match(/[1-9]\d*/g));
  return [...numbers].slice(0, 2).map((number) => Number(number) - 1);
}

/** Parse a token's position from 1 and its label, as in "4-wonderful". */
function parseWord(parameter, side) {
  const [, number, label] = parameter?.match(/^([1-9]\d{0,5})-(.*)$/s) ?? [];
  return number ? { side, token: number - 1, label } : null;
}

/** Convert a state to parameters. A default becomes "", which is left out of the URL. */
export function stateToParameters({ map, square, hops, view, word: pinned }, options = {}) {
  const [hop, hop2] = hops.map((ofSide) => ofSide.map((index) => index + 1).join());
  const show = map === "attention" || options.map ? "" : map;
  const chosenView = view === "hops" || options.view ? "" : view;
  const [word, word2] = [0, 1].map((side) =>
    pinned?.side === side ? `${pinned.token + 1}-${pinned.label}` : "",
  );
  const mode = square === "product" ? "" : square;
  return { show, square: mode, hop, hop2, word, word2, view: chosenView };
}

/** Update the URL's query without navigating. An empty value removes its parameter. */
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
    // Browsers limit the rate of history updates. The next change writes every parameter again.
  }
}
