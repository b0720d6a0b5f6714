// What a checkpoint makes of one text, as result.py and notes.py have it.
import { range } from "../../render/web/dom.js";
import { grouped } from "./formatting.js";
import { Network } from "./network.js";
import { py, say } from "./shared.js";
import { softmax } from "./tensors.js";
import { Reader } from "./word-lookup.js";

export class Checkpoint {
  constructor(data, weights, tokeniser) {
    this.name = data.name;
    this.roles = data.roles;
    this.reader = new Reader(data, tokeniser);
    this.network = new Network(data.config, weights);
    let end = 0;
    this.targets = data.targets.map((target) => {
      end += target.labels.length;
      return { ...target, start: end - target.labels.length, end };
    });
  }

  /** About the target of that name, or else the first. */
  analyze(tokens, target) {
    const { network } = this;
    const { ids, read, foreign } = this.reader.encode(tokens);
    const output = network.run(ids);
    const logits = network.logits(output);
    const answers = this.targets.map((each) => predictionOf(each, logits));
    const prediction = answers.find(({ name }) => name === target) ?? answers[0];
    // Positive towards the later of the two likeliest labels, as pictures have it.
    const ends = prediction.ranking.slice(0, 2).sort((a, b) => a - b);
    const unknown = range(ids.length).filter((i) => ids[i] === py.vocabulary.UNKNOWN);
    return {
      checkpoint: this,
      A: output.A,
      unknown,
      readAs: [...read.entries()].filter(([i, word]) => word !== tokens.words[i]),
      answers: answers.length > 1 ? answers : [],
      prediction,
      evidence: network.evidence(output, prediction.start + ends[1], prediction.start + ends[0]),
      ends: ends.map((index) => prediction.labels[index]),
      odds: logOdds(prediction, logits),
      oddsWithout: output.A.map((_, hop) => logOdds(prediction, network.logits(output, hop))),
      notes: this.notes(ids.length - unknown.length, ids.length, foreign),
    };
  }

  notes(known, n, foreign) {
    const notes = [];
    if (foreign) notes.push(say("FOREIGN", { language: this.reader.tokeniser.languageName }));
    else if (2 * known < n) {
      const some = known < n / 4 ? "almost none" : "under half";
      const share = known === 0 ? "none" : some;
      notes.push(say("UNKNOWN", { share, known: grouped(known), n: grouped(n) }));
    }
    return this.network.config.pooling === "max" ? [...notes, say("MAX_POOLING")] : notes;
  }
}

function predictionOf(target, logits) {
  const own = logits.subarray(target.start, target.end);
  const ranking = range(own.length).sort((a, b) => own[b] - own[a]);
  const probabilities = softmax(own);
  const [label, probability] = [target.labels[ranking[0]], probabilities[ranking[0]]];
  return { ...target, ranking, probabilities, label, probability };
}

/** Of the predicted label. */
function logOdds({ start, end, ranking: [best] }, logits) {
  const others = [...logits.subarray(start, end)].filter((_, i) => i !== best);
  const top = Math.max(...others);
  const rest = others.reduce((total, logit) => total + Math.exp(logit - top), 0);
  return logits[start + best] - top - Math.log(rest);
}
