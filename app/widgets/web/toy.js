// Two hops over a few words. The one place where the browser does the paper's arithmetic.
import { el, rootIn } from "../../../ssa_core/render/web/dom.js";
import { legendOf, painter } from "../../../ssa_core/render/web/shades.js";

export default function ({ parentElement, data }) {
  const root = rootIn(parentElement);
  root.classList.toggle("large", data.large);
  const { words, legend } = data;
  const paint = painter(root, legend.hues);
  const only = (index) => words.map((_, i) => +(i === index));
  const even = words.map(() => 1 / words.length);
  const starts = { "The model's own": data.weights, "Spread out": [even, even], "The same word": [only(0), only(0)], "Different words": [only(0), only(1)] };
  let A = structuredClone(data.weights);

  /** Set one weight, and share what is left of 1 among the others as they stood. */
  const drag = (hop, word, weight) => {
    const rest = A[hop].reduce((sum, other, i) => sum + (i === word ? 0 : other), 0);
    A[hop] = A[hop].map((other, i) => (i === word ? weight : (1 - weight) * (rest > 1e-9 ? other / rest : 1 / (words.length - 1))));
    show();
  };
  const slider = (hop) => (word, i) =>
    el("input", {
      type: "range", min: 0, max: 1, step: "any", "aria-label": `Hop ${hop + 1}'s weight on ${word}`,
      oninput: (event) => drag(hop, i, +event.target.value),
      onpointerup: (event) => event.target.blur(), // so that a clicker's arrows still turn the page
    });
  const sliders = [0, 1].map((hop) => words.map(slider(hop)));
  const weights = sliders.map((row) => row.map(() => el("span")));
  const cells = [0, 1, 2, 3].map(() => el("span"));
  const figures = ["focus", "shared", "P"].map((name) => el("span", { class: "value", "data-figure": name }));

  function show() {
    const products = A.flatMap((a) => A.map((b) => a.reduce((sum, weight, i) => sum + weight * b[i], 0)));
    const focus = (products[0] - 1) ** 2 + (products[3] - 1) ** 2;
    const shared = products[1] ** 2 + products[2] ** 2;
    [focus, shared, focus + shared].forEach((value, i) => (figures[i].textContent = value.toFixed(3)));
    products.forEach((value, i) => {
      cells[i].textContent = value.toFixed(2);
      cells[i].style.background = paint(Math.round(value * LEVELS));
    });
    A.forEach((row, hop) =>
      row.forEach((weight, i) => {
        sliders[hop][i].value = weight;
        sliders[hop][i].style.setProperty("--weight", `${100 * weight}%`);
        weights[hop][i].textContent = weight.toFixed(2);
      }),
    );
  }

  const start = ([name, rows]) => el("button", { type: "button", class: "chip", onclick: () => { A = structuredClone(rows); show(); } }, name);
  const hopRow = (row, hop) => [el("span", { class: "meaning" }, `hop ${hop + 1}`), ...row.map((input, i) => el("div", { class: `weight hop-${hop + 1}` }, input, weights[hop][i]))];
  const stat = (figure) => el("div", { class: "stat" }, el("span", { class: "name" }, figure.dataset.figure), figure);
  root.replaceChildren(
    el(
      "div",
      { class: "toy" },
      el("div", {},
        el("div", { class: "sliders", style: `--words:${words.length}` }, el("span"), ...words.map((word) => el("bdi", {}, word)), ...sliders.flatMap(hopRow)),
        el("div", { class: "starts" }, ...Object.entries(starts).map(start)),
      ),
      el("div", {}, el("div", { class: "products" }, ...cells), legendOf(legend)),
      el("div", { class: "figures", role: "status" }, ...figures.map(stat)),
    ),
  );
  show();
}
