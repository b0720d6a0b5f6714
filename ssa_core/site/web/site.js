// The live page: a text box, its state in the URL's hash, and the hop view.
import { parseState, replaceAddress, stateToParameters } from "../../render/web/choices.js";
import { button, el, fitToText } from "../../render/web/dom.js";
import { isComposing } from "../../render/web/keys.js";
import { showScene } from "../../render/web/view.js";

const TYPING_PAUSE = 300; // ms
const MAX_TOKENS_WHILE_TYPING = 150; // a longer text is slow to draw, so it waits for a pause
const TOO_OLD =
  "This browser cannot run the page. It needs Chrome 112, Firefox 125, Safari 17 or newer.";

const settings = JSON.parse(document.getElementById("settings").textContent);
const textBox = document.querySelector("textarea");
const message = document.getElementById("message");
const picture = document.getElementById("picture");
const views = document.getElementById("views");
const shadow = picture.attachShadow({ mode: "open" });
const selection = { alone: false, target: "", state: null };
let workerBusy = true; // the worker takes one text at a time, after loading the network
let stale = false; // whether the input has changed since the last request
let pauseTimer = null; // set while the user is typing
let fadeTimer = null; // set while the picture is of an earlier text
let deferredReply = null; // a reply to draw at the next pause

function startWorker() {
  const script = `${settings.worker}
    onmessage = ({ data }) =>
      import(entry).then((module) => module.serve(data)).catch(reportError);`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const payloads = [...document.querySelectorAll("script[type='application/gzip']")];
  worker.postMessage(payloads.map((payload) => payload.textContent));
  for (const payload of payloads) payload.remove();
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => draw({ error: `${TOO_OLD} (${event.message})` });
  return worker;
}

function requestScene() {
  fadeTimer ??= setTimeout(() => picture.setAttribute("aria-busy", true), 2 * TYPING_PAUSE);
  deferredReply = null;
  stale = workerBusy;
  if (workerBusy) return;
  workerBusy = true;
  const only = selection.alone ? settings.chosen : null;
  worker.postMessage({ text: textBox.value, target: selection.target, only });
}

function receive(reply) {
  workerBusy = false;
  if (reply.views) addViewButtons(reply.views);
  const isLong = reply.scene?.panes[0].tokens.length > MAX_TOKENS_WHILE_TYPING;
  if (isLong && (stale || pauseTimer)) deferredReply = reply;
  else if (!reply.views) draw(reply);
  if (stale) requestScene();
}

function draw({ scene, error = "" }) {
  message.textContent = error;
  picture.toggleAttribute("hidden", !scene);
  if (!stale) {
    clearTimeout(fadeTimer);
    fadeTimer = null;
    picture.removeAttribute("aria-busy");
  }
  if (!scene) return;
  const onChange = (state) => {
    selection.state = state;
    showChoices();
    writeAddress();
  };
  const onAnswer = (target) => choose({ target });
  const options = { state: selection.state, pageKeys: true, onChange, onAnswer };
  showScene(shadow, scene, { ...options, hasViewSwitch: views.children.length === 0 });
}

function choose(choices) {
  Object.assign(selection, choices);
  showChoices();
  writeAddress();
  requestScene();
}

function addViewButtons({ pair, names }) {
  if (!pair) return;
  const choice = (value, label) => {
    const state = () => ({ ...selection.state, view: value === "flow" ? "flow" : "hops" });
    const onclick = () => choose({ alone: value !== "pair", state: state() });
    return button({ value, onclick }, label);
  };
  const alone = `Only ${names[settings.chosen]}`;
  views.append(choice("pair", pair), choice("alone", alone), choice("flow", "Whole network"));
  showChoices();
}

function showChoices() {
  const single = selection.state.view === "flow" ? "flow" : "alone";
  const chosen = selection.alone ? single : "pair";
  for (const each of views.children) each.ariaPressed = each.value === chosen;
  fitToText(textBox);
}

function onInput() {
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(onPause, TYPING_PAUSE);
  requestScene();
  fitToText(textBox);
}

function onPause() {
  pauseTimer = null;
  writeAddress();
  if (deferredReply) draw(deferredReply);
  deferredReply = null;
}

function writeAddress() {
  const { alone, target, state } = selection;
  const others = Object.entries({ alone: alone && "1", target, ...stateToParameters(state) });
  const url = new URL(location.href);
  url.hash = new URLSearchParams([["text", textBox.value], ...others.filter(([, value]) => value)]);
  replaceAddress(url);
}

function readAddress() {
  const parameters = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  textBox.value = parameters.text ?? settings.text;
  const alone = parameters.alone === "1" || parameters.view === "flow";
  Object.assign(selection, { alone, target: parameters.target ?? "" });
  selection.state = parseState(parameters);
  showChoices();
  requestScene();
}

function tryExample(text) {
  textBox.value = text;
  choose({});
}

const worker = startWorker();
const typedEarly = textBox.value;
shadow.append(el("style", {}, settings.style));
for (const [label, text] of Object.entries(settings.examples)) {
  document.getElementById("examples").append(button({ onclick: () => tryExample(text) }, label));
}
textBox.addEventListener("input", onInput);
textBox.addEventListener("blur", writeAddress);
textBox.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !isComposing(event)) textBox.blur();
});
addEventListener("hashchange", readAddress);
addEventListener("resize", () => fitToText(textBox));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", requestScene);
readAddress();
if (typedEarly) tryExample(typedEarly);
