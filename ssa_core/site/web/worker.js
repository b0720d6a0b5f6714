// The live page's other thread: from a text to a scene, so that typing never waits for a network.
import { bytesOf } from "../../render/web/data.js";
import { Checkpoint } from "./checkpoint.js";
import { sceneOf } from "./scene.js";
import { Refusal, share } from "./shared.js";
import { Tokeniser } from "./tokens.js";

/** `parts` are the page's data and then each checkpoint's weights, as gzip in base64. */
export async function serve(parts) {
  const [json, ...weights] = await Promise.all(parts.map(unpacked));
  const data = JSON.parse(new TextDecoder().decode(json));
  share(data.shared);
  const tokeniser = new Tokeniser(data.tokeniser);
  const checkpoints = data.checkpoints.map((own, i) => new Checkpoint(own, weights[i], tokeniser));

  self.onmessage = ({ data: { text, target, only } }) => {
    try {
      const tokens = tokeniser.tokenise(text);
      const shown = only === null ? checkpoints : [checkpoints[only]];
      const results = shown.map((checkpoint) => checkpoint.analyze(tokens, target));
      postMessage({ scene: sceneOf(tokens, results, data.pair, target) });
    } catch (error) {
      const problem = `This text could not be read (${error.message}). Try another.`;
      postMessage({ problem: error instanceof Refusal ? error.message : problem });
    }
  };
  postMessage({ views: { pair: data.pair?.title, names: checkpoints.map(({ name }) => name) } });
}

function unpacked(base64) {
  const stream = new Blob([bytesOf(base64)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
