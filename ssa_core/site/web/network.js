// The paper's network for one text, from the tensors that docs/reference/file-formats.md lists.
import { range } from "../../render/web/dom.js";
import { add, dot } from "../../render/web/vectors.js";
import { argmax, matVec, readSafetensors, softmax } from "./tensors.js";

const MAX_CACHED_WORDS = 2_000;

export class Network {
  constructor(config, buffer) {
    this.config = config;
    this.tensors = readSafetensors(buffer);
    this.head = (config.head === "pruned" ? prunedHead : fullHead)(config, this.tensors);
    this.inputGateCache = { forwards: new Map(), backwards: new Map() };
  }

  /** Compute H, A and M as lists of rows, the head's units before the ReLU, and each hop's term. */
  run(ids) {
    const { u, r, pooling } = this.config;
    const H = ids.map(() => new Float32Array(2 * u));
    this.lstm("forwards", ids, H, 0);
    this.lstm("backwards", ids.toReversed(), H.toReversed(), u);
    const output = pooling === "max" ? maxPool(H) : this.attend(H);
    const hopTerms = range(r).map((hop) => this.head.forwardHop(hop, output.M[hop]));
    const units = hopTerms.reduce((total, term) => add(total, term), this.head.bias.slice());
    return { H, ...output, hopTerms, units };
  }

  /** Run one direction of the LSTM, writing each state into its row from column `offset`. */
  lstm(direction, ids, rows, offset) {
    const { u } = this.config;
    const recurrent = this.tensors[`encoder.${direction}.weight_hh_l0`];
    const [h, c] = [new Float32Array(u), new Float32Array(u)];
    for (const [t, id] of ids.entries()) {
      const gates = add(matVec(recurrent, h), this.inputGates(direction, id));
      for (let i = 0; i < u; i++) {
        c[i] = sigmoid(gates[u + i]) * c[i] + sigmoid(gates[i]) * tanh(gates[2 * u + i]);
        h[i] = sigmoid(gates[3 * u + i]) * tanh(c[i]);
      }
      rows[t].set(h, offset);
    }
  }

  inputGates(direction, id) {
    const cache = this.inputGateCache[direction];
    if (!cache.has(id)) {
      if (cache.size > MAX_CACHED_WORDS) cache.clear();
      const { d } = this.config;
      const { vectors, scales } = this.tensors;
      const parameter = (name) => this.tensors[`encoder.${direction}.${name}_l0`];
      const quantised = vectors.subarray(id * d, (id + 1) * d);
      const vector = Float32Array.from(quantised, (x) => x * scales[id]);
      const gates = matVec(parameter("weight_ih"), vector);
      cache.set(id, add(add(gates, parameter("bias_ih")), parameter("bias_hh")));
    }
    return cache.get(id);
  }

  attend(H) {
    const { "attention.W_s1.weight": W_s1, "attention.W_s2.weight": W_s2 } = this.tensors;
    const scores = H.map((h) => matVec(W_s2, matVec(W_s1, h).map(tanh)));
    const weightsOf = (hop) => new Float32Array(softmax(scores.map((row) => row[hop])));
    const A = range(this.config.r).map(weightsOf);
    const M = A.map((a) => H.reduce((m, h, t) => add(m, h, a[t]), new Float32Array(H[0].length)));
    const topScores = A.map((a, hop) => scores[argmax(a)][hop]);
    return { A, M, topScores };
  }

  /** Compute the logits of all targets, optionally with one hop's row of M set to zero. */
  logits({ units, hopTerms }, ablatedHop) {
    const kept = ablatedHop === undefined ? units : add(units.slice(), hopTerms[ablatedHop], -1);
    const active = kept.map((unit) => Math.max(0, unit));
    return add(matVec(this.tensors["head.out.weight"], active), this.tensors["head.out.bias"]);
  }

  /** Compute A ⊙ ∂margin/∂A with H fixed, where the margin is one logit minus another. */
  evidence({ H, A, M, maxTokens, units }, towards, against) {
    const [out, n] = [this.tensors["head.out.weight"], units.length];
    const marginWeight = (i) => out[towards * n + i] - out[against * n + i];
    const gradient = units.map((unit, i) => (unit > 0 ? marginWeight(i) : 0));
    return A.map((a, hop) => {
      const rowGradient = this.head.backwardHop(hop, gradient);
      if (!maxTokens) return a.map((weight, t) => weight * dot(rowGradient, H[t]));
      const evidence = new Float32Array(a.length);
      for (const [i, t] of maxTokens.entries()) evidence[t] += rowGradient[i] * M[0][i];
      return evidence;
    });
  }
}

function maxPool(H) {
  const maxTokens = range(H[0].length).map((i) => argmax(H.map((h) => h[i])));
  const counts = new Float32Array(H.length);
  for (const t of maxTokens) counts[t] += 1;
  const m = Float32Array.from(maxTokens, (t, i) => H[t][i]);
  return { A: [counts.map((units) => units / m.length)], M: [m], maxTokens };
}

// Before the ReLU, either head is a sum of a term for each hop. `forwardHop` computes a term from
// a row of M, and `backwardHop` carries a gradient back to that row.

function fullHead({ r, u, hidden }, tensors) {
  const [W, width] = [tensors["head.hidden.weight"], 2 * u];
  return {
    bias: tensors["head.hidden.bias"],
    forwardHop: (hop, m) => matVec(W.subarray(hop * width), m, hidden, r * width),
    backwardHop(hop, gradient) {
      const rowGradient = new Float32Array(width);
      for (const [i, factor] of gradient.entries()) {
        if (factor) add(rowGradient, W, factor, (i * r + hop) * width);
      }
      return rowGradient;
    },
  };
}

function prunedHead({ r, u, p, q }, { "head.rows": rows, "head.columns": columns }) {
  const [width, size] = [2 * u, r * p + 2 * u * q];
  const hopUnits = (units, hop) => units.subarray(hop * p, (hop + 1) * p);
  const columnUnits = (units, i) => units.subarray(r * p + i * q, r * p + (i + 1) * q);
  return {
    bias: new Float32Array(size),
    forwardHop(hop, m) {
      const units = new Float32Array(size);
      const rowUnits = hopUnits(units, hop);
      for (let i = 0; i < width; i++) {
        add(rowUnits, rows, m[i], (hop * width + i) * p);
        add(columnUnits(units, i), columns, m[i], (i * r + hop) * q);
      }
      return units;
    },
    backwardHop: (hop, gradient) =>
      new Float32Array(width).map(
        (_, i) =>
          dot(hopUnits(gradient, hop), rows, (hop * width + i) * p) +
          dot(columnUnits(gradient, i), columns, (i * r + hop) * q),
      ),
  };
}

function sigmoid(x) {
  return 1 / (1 + Math.exp(-x));
}

/** This is faster than Math.tanh. */
function tanh(x) {
  return 2 * sigmoid(2 * x) - 1;
}
