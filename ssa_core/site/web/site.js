// The live page: a text box, the address after the #, and the hop view. A worker reads the text.
import { parametersOf, replaceAddress, stateIn } from "../../render/web/choices.js";
import { button, el, fitToText } from "../../render/web/dom.js";
import { isComposing } from "../../render/web/keys.js";
import { showScene } from "../../render/web/view.js";

const PAUSE = 300; // ms without a key
const QUICK = 150; // tokens. A longer text takes long enough to draw that it waits for a pause.
const TOO_OLD =
  "This browser cannot run the page. It needs Chrome 112, Firefox 125, Safari 17 or newer.";

const settings = JSON.parse(document.getElementById("settings").textContent);
const [box, message, picture, views] = ["textarea", "#message", "#picture", "#views"].map((name) =>
  document.querySelector(name),
);
const shadow = picture.attachShadow({ mode: "open" });
const chosen = { alone: false, target: "", state: null };
let reading = true; // the worker gets one text at a time, and first has to open the network
let stale = false; // something has changed since it was asked
let pause = null; // a timer, while keys are coming
let fading = null; // a timer, while the picture is of an earlier text
let waiting = null; // a scene that is to be drawn at the next pause

function startWorker() {
  const script = `${settings.worker}
    onmessage = ({ data }) =>
      import(entry).then((module) => module.serve(data)).catch(reportError);`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const parts = [...document.querySelectorAll("script[type='application/gzip']")];
  worker.postMessage(parts.map((part) => part.textContent));
  for (const part of parts) part.remove();
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (error) => draw({ problem: `${TOO_OLD} (${error.message})` });
  return worker;
}

function ask() {
  fading ??= setTimeout(() => picture.setAttribute("aria-busy", true), 2 * PAUSE);
  waiting = null;
  stale = reading;
  if (reading) return;
  reading = true;
  const only = chosen.alone ? settings.chosen : null;
  worker.postMessage({ text: box.value, target: chosen.target, only });
}

function receive(answer) {
  reading = false;
  if (answer.views) offerViews(answer.views);
  const isLong = answer.scene?.panes[0].tokens.length > QUICK;
  if (isLong && (stale || pause)) waiting = answer;
  else if (!answer.views) draw(answer);
  if (stale) ask();
}

function draw({ scene, problem = "" }) {
  message.textContent = problem;
  picture.toggleAttribute("hidden", !scene);
  if (!stale) {
    clearTimeout(fading);
    fading = null;
    picture.removeAttribute("aria-busy");
  }
  if (!scene) return;
  const onChange = (state) => {
    chosen.state = state;
    writeAddress();
  };
  const onAnswer = (target) => choose({ target });
  showScene(shadow, scene, { state: chosen.state, pageKeys: true, onChange, onAnswer });
}

function choose(choices) {
  Object.assign(chosen, choices);
  showChoices();
  writeAddress();
  ask();
}

function offerViews({ pair, names }) {
  if (!pair) return;
  views.append(
    button({ onclick: () => choose({ alone: false }) }, pair),
    button({ onclick: () => choose({ alone: true }) }, `Only ${names[settings.chosen]}`),
  );
  showChoices();
}

function showChoices() {
  for (const [i, each] of [...views.children].entries()) each.ariaPressed = chosen.alone === i > 0;
  fitToText(box);
}

function onKey() {
  clearTimeout(pause);
  pause = setTimeout(onPause, PAUSE);
  ask();
  fitToText(box);
}

function onPause() {
  pause = null;
  writeAddress();
  if (waiting) draw(waiting);
  waiting = null;
}

function writeAddress() {
  const { alone, target, state } = chosen;
  const others = Object.entries({ alone: alone && "1", target, ...parametersOf(state) });
  const url = new URL(location.href);
  url.hash = new URLSearchParams([["text", box.value], ...others.filter(([, value]) => value)]);
  replaceAddress(url);
}

function readAddress() {
  const asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  box.value = asked.text ?? settings.text;
  Object.assign(chosen, { alone: asked.alone === "1", target: asked.target ?? "" });
  chosen.state = stateIn(asked);
  showChoices();
  ask();
}

function tryExample(text) {
  box.value = text;
  choose({});
}

const worker = startWorker();
const typedEarly = box.value;
shadow.append(el("style", {}, settings.style));
for (const [label, text] of Object.entries(settings.examples)) {
  document.getElementById("examples").append(button({ onclick: () => tryExample(text) }, label));
}
box.addEventListener("input", onKey);
box.addEventListener("blur", writeAddress);
box.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !isComposing(event)) box.blur();
});
addEventListener("hashchange", readAddress);
addEventListener("resize", () => fitToText(box));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", ask);
readAddress();
if (typedEarly) tryExample(typedEarly);
