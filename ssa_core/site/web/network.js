// The paper's network for one text, from the tensors that docs/format.md lists.
import { range } from "../../render/web/dom.js";
import { add, argmax, dot, softmax, tensorsIn, times } from "./tensors.js";

const MOST_REMEMBERED = 2_000; // words, each with what it gives to the gates

export class Network {
  constructor(config, buffer) {
    this.config = config;
    this.tensors = tensorsIn(buffer);
    this.head = (config.head === "pruned" ? prunedHead : fullHead)(config, this.tensors);
    this.inputs = { forwards: new Map(), backwards: new Map() };
  }

  /** H, A and M as lists of rows, and what each hop gives to the head's units. */
  run(ids) {
    const { u, r, pooling } = this.config;
    const H = ids.map(() => new Float32Array(2 * u));
    this.lstm("forwards", ids, H, 0);
    this.lstm("backwards", ids.toReversed(), H.toReversed(), u);
    const output = pooling === "max" ? maxPooled(H) : this.attended(H);
    const parts = range(r).map((hop) => this.head.partOf(hop, output.M[hop]));
    const units = parts.reduce((total, part) => add(total, part), this.head.bias.slice());
    return { H, ...output, parts, units };
  }

  /** Write each state into its row, from the column `offset` on. */
  lstm(way, ids, rows, offset) {
    const { u } = this.config;
    const recurrent = this.tensors[`encoder.${way}.weight_hh_l0`];
    const [h, c] = [new Float32Array(u), new Float32Array(u)];
    for (const [t, id] of ids.entries()) {
      const gates = add(times(recurrent, h), this.input(way, id));
      for (let i = 0; i < u; i++) {
        c[i] = sigmoid(gates[u + i]) * c[i] + sigmoid(gates[i]) * tanh(gates[2 * u + i]);
        h[i] = sigmoid(gates[3 * u + i]) * tanh(c[i]);
      }
      rows[t].set(h, offset);
    }
  }

  input(way, id) {
    const known = this.inputs[way];
    if (!known.has(id)) {
      if (known.size > MOST_REMEMBERED) known.clear();
      const [{ d }, { vectors, scales }] = [this.config, this.tensors];
      const own = (name) => this.tensors[`encoder.${way}.${name}_l0`];
      const vector = Float32Array.from(
        vectors.subarray(id * d, (id + 1) * d),
        (x) => x * scales[id],
      );
      known.set(id, add(add(times(own("weight_ih"), vector), own("bias_ih")), own("bias_hh")));
    }
    return known.get(id);
  }

  attended(H) {
    const { "attention.W_s1.weight": W_s1, "attention.W_s2.weight": W_s2 } = this.tensors;
    const scores = H.map((h) => times(W_s2, times(W_s1, h).map(tanh)));
    const A = range(this.config.r).map(
      (hop) => new Float32Array(softmax(scores.map((s) => s[hop]))),
    );
    const M = A.map((a) => H.reduce((m, h, t) => add(m, h, a[t]), new Float32Array(H[0].length)));
    return { A, M };
  }

  /** Of every target. A hop that is `off` has its row of M at zero. */
  logits({ units, parts }, off) {
    const given = off === undefined ? units : add(units.slice(), parts[off], -1);
    const active = given.map((unit) => Math.max(0, unit));
    return add(times(this.tensors["head.out.weight"], active), this.tensors["head.out.bias"]);
  }

  /** A ⊙ ∂margin/∂A with H fixed, where the margin is one logit less another. */
  evidence({ H, A, M, sources, units }, towards, against) {
    const [out, n] = [this.tensors["head.out.weight"], units.length];
    const slope = units.map(
      (unit, i) => (unit > 0) * (out[towards * n + i] - out[against * n + i]),
    );
    return A.map((a, hop) => {
      const ofRow = this.head.slopeOf(hop, slope);
      if (!sources) return a.map((weight, t) => weight * dot(ofRow, H[t]));
      const pushes = new Float32Array(a.length);
      for (const [i, t] of sources.entries()) pushes[t] += ofRow[i] * M[0][i];
      return pushes;
    });
  }
}

function maxPooled(H) {
  const sources = range(H[0].length).map((i) => argmax(H.map((h) => h[i])));
  const supplied = new Float32Array(H.length);
  for (const t of sources) supplied[t] += 1;
  const m = Float32Array.from(sources, (t, i) => H[t][i]);
  return { A: [supplied.map((units) => units / m.length)], M: [m], sources };
}

// Before the ReLU, either head is a sum over the hops. `slopeOf` takes a slope back through one.

function fullHead({ r, u, hidden }, tensors) {
  const [W, width] = [tensors["head.hidden.weight"], 2 * u];
  return {
    bias: tensors["head.hidden.bias"],
    partOf: (hop, m) => times(W.subarray(hop * width), m, hidden, r * width),
    slopeOf(hop, slope) {
      const ofRow = new Float32Array(width);
      for (const [i, factor] of slope.entries()) {
        if (factor) add(ofRow, W, factor, (i * r + hop) * width);
      }
      return ofRow;
    },
  };
}

function prunedHead({ r, u, p, q }, { "head.rows": rows, "head.columns": columns }) {
  const [width, size] = [2 * u, r * p + 2 * u * q];
  const ofHop = (units, hop) => units.subarray(hop * p, (hop + 1) * p);
  const ofColumn = (units, i) => units.subarray(r * p + i * q, r * p + (i + 1) * q);
  return {
    bias: new Float32Array(size),
    partOf(hop, m) {
      const units = new Float32Array(size);
      const own = ofHop(units, hop);
      for (let i = 0; i < width; i++) {
        add(own, rows, m[i], (hop * width + i) * p);
        add(ofColumn(units, i), columns, m[i], (i * r + hop) * q);
      }
      return units;
    },
    slopeOf: (hop, slope) =>
      new Float32Array(width).map(
        (_, i) =>
          dot(ofHop(slope, hop), rows, (hop * width + i) * p) +
          dot(ofColumn(slope, i), columns, (i * r + hop) * q),
      ),
  };
}

function sigmoid(x) {
  return 1 / (1 + Math.exp(-x));
}

/** Quicker than the built-in one. */
function tanh(x) {
  return 2 * sigmoid(2 * x) - 1;
}
