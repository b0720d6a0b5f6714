// Analysing one text with a checkpoint, as checkpoint_backend.py does.
import { range } from "../../render/web/dom.js";
import { phrase } from "../../render/web/phrases.js";
import { formatInteger } from "../../render/web/rules.js";
import { Network } from "./network.js";
import { py } from "./python-constants.js";
import { softmax } from "./tensors.js";
import { WordLookup } from "./word-lookup.js";

export class LiveModel {
  constructor(data, weights, tokeniser) {
    this.name = data.name;
    this.roles = data.roles;
    this.idleThresholds = data.idleThresholds;
    this.longTexts = data.longTexts;
    this.lookup = new WordLookup(data, tokeniser);
    this.network = new Network(data.config, weights);
    let end = 0;
    this.targets = data.targets.map((target) => {
      end += target.labels.length;
      return { ...target, start: end - target.labels.length, end };
    });
  }

  /** Analyse the tokens for the named target, or for the first if there is no such target. */
  analyze(tokens, target) {
    const { network } = this;
    const { ids, read, foreign } = this.lookup.encode(tokens);
    const output = network.run(ids);
    const logits = network.logits(output);
    const ablatedLogits = output.A.map((_, hop) => network.logits(output, hop));
    const answers = this.targets.map((each) => predict(each, logits));
    const prediction = answers.find(({ name }) => name === target) ?? answers[0];
    // Evidence is positive towards the later of the two likeliest labels, as in scene.py.
    const ends = prediction.ranking.slice(0, 2).sort((a, b) => a - b);
    const unknown = range(ids.length).filter((i) => ids[i] === py.vocabulary.UNKNOWN);
    return {
      checkpoint: this,
      H: output.H,
      A: output.A,
      M: output.M,
      isIdle: this.idleThresholds.map(
        (least, hop) => least !== null && output.topScores[hop] < least,
      ),
      unknown,
      readAs: [...read.entries()].filter(([i, word]) => word !== tokens.words[i]),
      answers: answers.length > 1 ? answers : [],
      prediction,
      evidence: network.evidence(output, prediction.start + ends[1], prediction.start + ends[0]),
      ends: ends.map((index) => prediction.labels[index]),
      logOdds: predictedLogOdds(prediction, logits),
      ablatedLogOdds: ablatedLogits.map((each) => predictedLogOdds(prediction, each)),
      notes: this.notes(ids.length - unknown.length, ids.length, foreign),
    };
  }

  notes(known, n, foreign) {
    const notes = [];
    if (foreign) notes.push(phrase("FOREIGN", { language: this.lookup.tokeniser.languageName }));
    else if (2 * known < n) {
      const few = known < n / 4 ? "almost none" : "under half";
      const share = known === 0 ? "none" : few;
      notes.push(phrase("UNKNOWN", { share, known: formatInteger(known), n: formatInteger(n) }));
    } else if (this.longTexts && n > this.longTexts.overTokens) notes.push(this.longTexts.note);
    return this.network.config.pooling === "max" ? [...notes, phrase("MAX_POOLING")] : notes;
  }
}

function predict(target, logits) {
  const targetLogits = logits.subarray(target.start, target.end);
  const ranking = range(targetLogits.length).sort((a, b) => targetLogits[b] - targetLogits[a]);
  const probabilities = softmax(targetLogits);
  const [label, probability] = [target.labels[ranking[0]], probabilities[ranking[0]]];
  return { ...target, ranking, probabilities, label, probability };
}

/** Compute the log-odds of the predicted label. */
function predictedLogOdds({ start, end, ranking: [best] }, logits) {
  const others = [...logits.subarray(start, end)].filter((_, i) => i !== best);
  const top = Math.max(...others);
  const rest = others.reduce((total, logit) => total + Math.exp(logit - top), 0);
  return logits[start + best] - top - Math.log(rest);
}
