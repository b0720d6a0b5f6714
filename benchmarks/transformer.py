"""A transformer on Explore, and its notebook view against BertViz's model view."""

import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from bertviz import model_view
from playwright.sync_api import Browser, Error, Page, Route
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import ssa_core
from benchmarks.measurements import Measurement, at_most, duration, faster, timed, under
from benchmarks.pages import KEYS, SENTENCE, typing_in, visit
from scripts import driver
from ssa_core.render.display_options import DisplayOptions
from ssa_core.results.exports import export

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
HEADS = 72
PATIENCE = 120  # seconds for one picture
_SCRIPTS = {  # those of BertViz's page, which are served from disk
    "require.min.js": "requirejs/require.js",
    "d3.min.js": "d3/dist/d3.min.js",
    "jquery.min.js": "jquery/dist/jquery.min.js",
}
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
# From a choice until the frame with its title has been painted.
_TIME_CHOICE = f"""async (root, [field, value]) => {{
    const title = () => root.querySelector(".headline").textContent;
    const [before, start] = [title(), performance.now()];
    if (field === "query") root.querySelector(`[data-token="${{value}}"]`).click();
    else Object.assign(root.querySelector("input"), {{ value }}).dispatchEvent(new Event("input"));
    if (title() === before) await new Promise((resolve) => new MutationObserver((_, observer) => {{
        if (title() !== before) resolve(observer.disconnect());
    }}).observe(root, {{ subtree: true, childList: true, characterData: true }}));
    await ({_PAINTED})();
    return performance.now() - start;
}}"""


def rows() -> Iterator[Measurement]:
    ours, tokenizer = (
        ssa_core.transformer(MODEL, device="cpu"),
        AutoTokenizer.from_pretrained(MODEL),
    )
    bare = AutoModelForSequenceClassification.from_pretrained(MODEL, attn_implementation="eager")
    bare.requires_grad_(False)

    def forward_and_backward(text: str) -> None:
        """The least that evidence takes: no parameter gets a gradient."""
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        embeddings = bare.get_input_embeddings()(ids).requires_grad_()
        output = bare(inputs_embeds=embeddings, output_attentions=True)
        torch.autograd.grad(output.logits[0, 0] - output.logits[0, 1], output.attentions)

    def our_page(text: str) -> str:
        return export(ours.analyze(text), ".html", DisplayOptions(view="map")).decode()

    def their_page(text: str) -> str:
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            attention = bare(ids, output_attentions=True).attentions
        tokens = tokenizer.convert_ids_to_tokens(ids[0])
        return str(model_view(attention, tokens, html_action="return").data)

    with TemporaryDirectory() as folder, driver.chromium() as browser:
        with driver.serve(Path(folder)) as server:
            yield from _in_the_app(browser, server.url, forward_and_backward)
        paint = partial(_time_to_paint, browser, Path(folder) / "page.html")
        for tokens, times, repeats in ((25, 2, 5), (300, 10, 1)):
            text = " ".join(("the soup was cold . " * 60).split()[: tokens - 2])
            mine = statistics.median(paint(our_page, text, ".head-grid canvas") for _ in range(5))
            theirs = statistics.median(
                paint(their_page, text, ".attn_background") for _ in range(repeats)
            )
            row = faster(
                f"Text to all heads painted, at {tokens} tokens, against BertViz",
                mine,
                theirs,
                times,
            )
            is_bound = theirs >= PATIENCE
            yield (
                row._replace(baseline=f"over {duration(theirs)}", ratio=f"over {row.ratio}")
                if is_bound
                else row
            )


def _in_the_app(browser: Browser, url: str, bare: Callable[[str], None]) -> Iterator[Measurement]:
    keys, everyday_keys, passes = [], [], []
    with (
        visit(browser, f"{url}/?model={MODEL}") as page,
        visit(browser, f"{url}/?model=everyday") as everyday,
    ):
        for dish in ("food", "soup", "fish"):  # a text that is typed again would not be run again
            text = SENTENCE.replace("food", dish)
            keys += typing_in(page, text)
            everyday_keys += typing_in(everyday, text)
            for typed in range(1, len(KEYS) + 1):
                time.sleep(0.12)  # as between keys
                passes.append(timed(partial(bare, text + KEYS[:typed])))
        baseline = statistics.median(passes) + statistics.median(everyday_keys)
        work = "A key with DistilBERT, against its bare passes and a key on `everyday`"
        yield at_most(work, statistics.median(keys), baseline, 1.3)
        yield under(
            "Choosing another query token", _median_choice(page, "query", [2, 4, 7, 9]), "ms", 50
        )
        yield under("Choosing another layer", _median_choice(page, "layer", [1, 3, 5, 2]), "ms", 50)


def _median_choice(page: Page, field: str, values: list[int]) -> float:
    times = []
    for value in values * 8:
        page.wait_for_timeout(300)
        times.append(page.locator(".ssa.heads").evaluate(_TIME_CHOICE, [field, value]))
    return float(statistics.median(times))


def _time_to_paint(
    browser: Browser, file: Path, make: Callable[[str], str], text: str, each_head: str
) -> float:
    """Seconds from a text until its page shows every head, or PATIENCE if it has not by then."""

    def serve_script(route: Route) -> None:
        script = _SCRIPTS[route.request.url.rpartition("/")[2]]
        route.fulfill(path=Path(__file__).parent / "node_modules" / script)

    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.route(re.compile("^https?:"), serve_script)
        start = time.perf_counter()
        file.write_text(make(text), encoding="utf-8")
        page.set_default_timeout(1000 * (PATIENCE - (time.perf_counter() - start)))
        try:
            page.goto(file.as_uri(), wait_until="commit")
            page.locator(each_head).nth(HEADS - 1).wait_for(state="attached")
            page.wait_for_function(f"async () => await ({_PAINTED})() ?? true")
        except Error as error:
            print(f"BertViz gave no picture: {error.message.splitlines()[0]}")
            return PATIENCE
        return time.perf_counter() - start
