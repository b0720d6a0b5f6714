// The live page's worker, which turns a text into a scene so that typing never waits for it.
import { decodeBase64 } from "../../render/web/data.js";
import { phrase } from "../../render/web/phrases.js";
import { LiveModel } from "./model.js";
import { InputError, loadConstants } from "./python-constants.js";
import { buildScene } from "./scene.js";
import { Tokeniser } from "./tokens.js";

/** Start answering requests. `payloads` are the page's data and each checkpoint's weights. */
export async function serve(payloads) {
  const [json, ...weights] = await Promise.all(payloads.map(gunzip));
  const data = JSON.parse(new TextDecoder().decode(json));
  loadConstants(data.constants);
  const tokeniser = new Tokeniser(data.tokeniser);
  const checkpoints = data.checkpoints.map((each, i) => new LiveModel(each, weights[i], tokeniser));

  self.onmessage = ({ data: { text, target, only } }) => {
    try {
      const tokens = tokeniser.tokenise(text);
      const shown = only === null ? checkpoints : [checkpoints[only]];
      const results = shown.map((checkpoint) => checkpoint.analyze(tokens, target));
      const isKnown = !target || results.some(({ prediction }) => prediction.name === target);
      const scene = buildScene(tokens, results, data.pair, target);
      postMessage(isKnown ? { scene } : { scene, error: phrase("NO_TARGET", { target }) });
    } catch (error) {
      const fallback = `This text could not be read (${error.message}). Try another.`;
      postMessage({ error: error instanceof InputError ? error.message : fallback });
    }
  };
  postMessage({ views: { pair: data.pair?.title, names: checkpoints.map(({ name }) => name) } });
}

function gunzip(base64) {
  const stream = new Blob([decodeBase64(base64)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
