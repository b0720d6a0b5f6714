"""The figures in the docs, against the cards and the files that they come from."""

import re
from random import Random
from statistics import fmean

import pandas as pd
import pytest

import ssa_core
from checkpoints import report, written
from ssa_core.common import limits
from ssa_core.network.config import MAX_HOPS, Config, Settings
from ssa_core.network.encoders import VECTORS_KEY
from ssa_core.store import builtin_profiles, checkpoint, registry, watch_frames
from tests.helpers import ROOT

FILES = registry.built_in()
CARDS = {name: checkpoint.read_card(path) for name, path in FILES.items()}
OF_FORMAT_1 = [name for name, card in CARDS.items() if card.profile is None]
ON, OFF, STRONG = (CARDS[f"sentiment{end}"] for end in ("", "-off", "-strong"))
NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty"""
IN_WORDS = NUMBERS.split()


def read(page):
    (path,) = [ROOT / "README.md"] if page == "README" else ROOT.glob(f"docs/*/{page}.md")
    return path.read_text("utf-8")


def says(page, *phrases):
    """Assert that a page has each phrase, wherever its lines break."""
    text = " ".join(read(page).split())
    assert [phrase for phrase in phrases if " ".join(phrase.split()) not in text] == [], page


def row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def score(card, corpus):
    return next(each for each in card.scores if each.split == f"{corpus} test")


def deletion(card, ranking, split="sst2 test"):
    return next(t for t in card.faithfulness if (t.split, t.ranking) == (split, ranking))


def words_known(name):
    return len(checkpoint.read(FILES[name]).vocabulary.words)


def test_the_readmes_headlines():
    sst2, imdb = score(ON, "sst2"), score(ON, "imdb")
    attention, evidence, random = (
        deletion(ON, ranking).top_fifth for ranking in ("attention", "evidence", "random")
    )
    says(
        "README",
        f"with {IN_WORDS[len(CARDS)]} trained checkpoints",
        f"scores {sst2.accuracy:.1%} on SST-2 and {imdb.accuracy:.1%} on IMDB",
        f"from {score(OFF, 'sst2').overlap:.2f} to {sst2.overlap:.2f}.",
        f"is a {FILES['everyday'].stat().st_size / 1e6:.0f} MB network",
        f"by {attention:.2f}, against {evidence:.2f} by gradient evidence and {random:.2f} at",
    )


@pytest.mark.parametrize("name", OF_FORMAT_1)
def test_a_checkpoints_row(name):
    card, first = CARDS[name], CARDS[name].scores[0]
    penalty = f"{card.settings.penalty:g}{', KL' if card.settings.term == 'kl' else ''}"
    accuracies = [f"{each.accuracy:.1%}" for each in card.scores]
    hops = f"{first.overlap:.2f}" if card.config.r > 1 else "", f"{first.edge:.0%}"
    if name.startswith("sentiment"):
        says("checkpoints", row(f"`{name}`", card.config.r, penalty, *accuracies, *hops))
    elif name.endswith("-off"):
        says("checkpoints", row(f"`{name}`", "", card.config.r, penalty, *accuracies, "", *hops))
    else:
        names = f"`{name}`", f"`{first.split.removesuffix(' test')}`"
        baseline = f"{first.baseline:.1%}"
        says("checkpoints", row(*names, card.config.r, penalty, *accuracies, baseline, *hops))


def test_the_rest_of_the_page_on_checkpoints():
    profiles = (
        builtin_profiles.profiles()[
            builtin_profiles.fingerprint(checkpoint.read(FILES[name]).network)
        ]
        for name in ("sentiment", "sentiment-strong")
    )
    usual, strong = (profile.hops for profile in profiles)
    flat, parked = (
        sum(hop.sharpness < 2 for hop in usual),
        sum("Sits on" in hop.flag for hop in strong),
    )
    (others,) = {words_known("stars"), words_known("questions")}
    says(
        "checkpoints",
        row("TF-IDF", "", "", *(f"{each.baseline:.1%}" for each in ON.scores), "", ""),
        f"`sst2`'s {score(ON, 'sst2').rows:,} sentences",
        f"At the paper's λ = {STRONG.settings.penalty:g},",
        f"{IN_WORDS[parked]} of the {IN_WORDS[len(strong)]} sit on one token",
        f"{IN_WORDS[flat]} of the {IN_WORDS[len(usual)]} hops spread almost evenly",
        f"1 to {len(CARDS['stars'].labels)} stars",
        f"{IN_WORDS[len(CARDS['questions'].labels)]} types of answer",
        f"reduced to {ON.config.d} dimensions",
        f"{words_known('sentiment'):,} words for `sentiment` and {others:,} for the other two",
        f"trained for {IN_WORDS[ON.settings.epochs]} epochs on the phrases",
        f"only to texts of {CARDS['sentiment-30'].settings.shortest_penalised} or more tokens",
    )
    says("file-formats", f"The {IN_WORDS[len(OF_FORMAT_1)]} [built-in checkpoints]")


def test_the_pairs_that_kept_different_epochs():
    listed = re.findall(r"(?m)^\| `(\w+)` \| \d+ of", read("checkpoints"))
    pairs = {name: (CARDS[name], CARDS[f"{name}-off"]) for name in CARDS if f"{name}-off" in CARDS}
    assert set(listed) == {n for n, (on, off) in pairs.items() if on.kept_epoch != off.kept_epoch}
    for name in listed:
        kept = (f"{card.kept_epoch} of {card.settings.epochs}" for card in pairs[name])
        overlaps = (f"{card.history[-1].overlap:.2f}" for card in pairs[name])
        says("checkpoints", row(f"`{name}`", *kept, *overlaps))


def test_the_sizes_of_the_test_splits():
    lines = read("checkpoints").partition("## The corpora")[2].splitlines()
    firsts = [CARDS[name].scores[0] for name in ("stars", "questions", "chinese", "aspects")]
    for each in [*ON.scores[:2], *firsts, *CARDS["everyday"].scores]:
        corpus = each.split.removesuffix(" test")
        (line,) = (line for line in lines if line.startswith(f"| `{corpus}` |"))
        assert f" / {each.rows:,} |" in line


@pytest.mark.parametrize("name", ["sentiment", "sentiment-off", "sentiment-strong"])
def test_the_deletion_tests(name):
    rows = []
    for ranking in ("evidence", "attention", "random"):
        test = deletion(CARDS[name], ranking)
        falls = test.top_fifth, test.comprehensiveness, test.sufficiency
        marked = deletion(CARDS[name], ranking, "movie-rationales").in_rationale
        cells = (f"{fall:.2f}".replace("-", "−") for fall in falls)
        rows.append(row("" if rows else f"`{name}`", ranking, *cells, f"{marked:.0%}"))
    says("faithfulness", " ".join(rows))


@pytest.mark.parametrize("name", ["everyday", "aspects"])
def test_the_recipe_and_the_favourite_words_of_hops_with_roles(name):
    card, twin = CARDS[name], CARDS[f"{name}-off"]
    hop_names = ssa_core.load(name, "cpu").analyze("Fine.").attention.hop_names
    hops = zip(hop_names, card.profile.hops, twin.profile.hops, strict=True)
    rows = (
        row(number, hop_name, " ".join(on.words), " ".join(off.words))
        for number, (hop_name, on, off) in enumerate(hops, start=1)
    )
    ending = "with a cost" if name == "everyday" else "on `cebab-aspects`"
    says(
        "checkpoints",
        " ".join(rows),
        f"r = {card.config.r} and λ = {card.settings.penalty:g}. ",
        f"trained for {IN_WORDS[card.settings.epochs]} epochs {ending}",
        f"It knows {words_known(name):,} words,",
        f"a cost of {card.settings.empty_cost:g} on stop words",
    )


def test_the_scores_of_everyday():
    for on, off in zip(CARDS["everyday"].scores, CARDS["everyday-off"].scores, strict=True):
        figures = (f"{figure:.1%}" for figure in (on.accuracy, off.accuracy, on.baseline))
        says("checkpoints", row(f"`{on.split.removesuffix(' test')}`", *figures))


def test_the_size_of_everyday():
    weights = dict(checkpoint.read(FILES["everyday"]).network.named_parameters())
    total, vectors = sum(each.numel() for each in weights.values()), weights[VECTORS_KEY].numel()
    says("checkpoints", f"its {total / 1e6:.1f} million weights, {vectors / 1e6:.1f} million are")


def test_everyday_is_right_on_templates_and_wrong_where_the_docs_say():
    model = ssa_core.load("everyday", "cpu")
    texts, labels = zip(*written.fill_templates(200, Random(1)), strict=True)
    assert fmean(model.predict(texts) == labels) > 0.98
    for text, difficulty, truth in [
        ("We waited an hour for the bill.", "Implied feeling", "negative"),
        ("The film knocked my socks off.", "An idiom", "positive"),
        ("I can't recommend it enough.", "Unusual negation", "positive"),
    ]:
        result = model.analyze(text)
        assert result.label != truth
        answer = f"{result.label}, {result.probabilities[result.label]:.0%}"
        says("checkpoints", row(text, difficulty, answer))


def test_the_right_answers_by_kind_of_sentence():
    names = "everyday", "everyday-off", "sentiment"
    columns = [report.report_typed(ssa_core.load(name, "cpu"), "test") for name in names]
    table = read("checkpoints").partition("| Kind of sentence |")[2].partition("\n\n")[0]
    in_docs = re.findall(r"\| (\d+) \| (\d+) \| (\d+) \|", table)
    counts = [tuple(column[kind].split()[0] for column in columns) for kind in columns[0]]
    assert sorted(in_docs) == sorted(counts)


def test_the_scores_of_aspects():
    card = CARDS["aspects"]
    (stars, *on), (stars_off, *off) = card.scores, CARDS["aspects-off"].scores
    columns = [s.accuracy for s in on], [s.accuracy for s in off], [s.baseline for s in on]
    means = (f"{fmean(column):.1%}" for column in columns)
    accuracies = (f"{x:.1%}" for x in (stars.accuracy, stars_off.accuracy, stars.baseline))
    says(
        "checkpoints",
        row(f"Mean accuracy of the {IN_WORDS[len(on)]} aspects", *means),
        row("Accuracy of the stars", *accuracies),
        row("Overlap", f"{stars.overlap:.2f}", f"{stars_off.overlap:.2f}", ""),
        f"The built-in pair has seed {card.settings.seed}.",
    )
    says("teaching", f"With {IN_WORDS[len(card.targets)]} questions to answer")


def test_the_study():
    trials = pd.read_json(ROOT / "checkpoints/study.json", precise_float=True)
    settings = dict(list(trials.groupby(["kind", "r", "penalty"])))
    named = {f"λ = {penalty:g}": ("frobenius", 8, penalty) for penalty in (0, 0.01, 0.03, 0.1, 1)}
    named |= {f"KL, λ = {penalty:g}": ("kl", 8, penalty) for penalty in (0.03, 1)}
    named |= {"One hop": ("frobenius", 1, 0), "30 hops, λ = 0": ("frobenius", 30, 0)}
    named |= {"Max pooling, with no hops": ("max-pooling", 1, 0)}
    rows = []
    for name, (kind, r, penalty) in named.items():
        seeds = settings[kind, r, penalty]
        mean, low, high = 100 * seeds["accuracy"].agg(["mean", "min", "max"])
        overlap = f"{seeds['overlap'].mean():.2f}" if r > 1 else ""
        edge = "" if kind == "max-pooling" else f"{seeds['edge'].mean():.0%}"
        rows.append(row(name, f"{mean:.1f} ({low:.1f}–{high:.1f})", overlap, edge))
    points = 100 * trials.groupby(["kind", "r", "penalty"])["accuracy"].mean()
    off, penalised = points["frobenius", 8, 0], points["frobenius", 8].drop(0)
    says(
        "study",
        *rows,
        f"trains {len(trials)} small models",
        f"means of {IN_WORDS[trials['seed'].nunique()]} seeds",
        f"with λ = 0 are {off - points['max-pooling', 1, 0]:.1f} points ahead",
        f"best λ of {IN_WORDS[len(penalised)]} is {penalised.max() - off:.1f} points ahead",
    )


def test_the_frames_of_watch():
    contents, *_ = watch_frames.read()
    start, *moments = contents.frames
    config, settings = contents.card.config, contents.card.settings
    last = [frame for frame in moments if frame.epoch == settings.epochs]

    def figures(standing):
        return f"{standing.accuracy:.1%}", f"{standing.overlap:.2f}", f"{standing.edge:.0%}"

    rows = [row("untrained", *figures(start.standing), "")]
    for frame in last:
        words = (hop.words[0].replace(".", "a full stop") for hop in frame.standing.profile.hops)
        rows.append(row(f"{frame.penalty:g}", *figures(frame.standing), ", ".join(words)))
    says(
        "study",
        *rows,
        f"with {len(contents.frames)} small networks",
        f"{IN_WORDS[len(moments) // len(last)]} snapshots from each of {IN_WORDS[len(last)]} ",
        f"after {IN_WORDS[settings.epochs]} epochs, on the {start.standing.profile.texts:,} dev",
        f"r = {config.r}, u = {config.u}, d_a = {config.d_a} and {config.hidden} hidden units",
        f"of {settings.empty_cost:g} on stop words",
        f"word vectors of `{contents.lender}`",
        f"in float16: {watch_frames.FILE.stat().st_size / 1e6:.1f} MB",
    )
    says("README", f"through {len(contents.frames)} real networks")
    frozen = next(f for f in last if f.standing.positional_hops)
    says("app", f"with {len(contents.frames)} small networks")
    says("teaching", f"at λ = {frozen.penalty:g} they freeze")


def test_the_table_of_encoders():
    runs = pd.read_json(ROOT / "checkpoints/encoders.json")
    rows = []
    for (corpus, count), seeds in runs.groupby(["corpus", "rows"], sort=False):
        scores = (seeds[model] for model in ("encoder", "BiLSTM", "TF-IDF"))
        cells = (f"{each.mean():.1%} ± {100 * each.std():.1f}" for each in scores)
        rows.append(row(f"`{corpus}`", f"{count:,}", *cells))
    means = runs.groupby(["rows", "corpus"]).mean()
    lead = means["encoder"] - means["BiLSTM"]
    (widest,) = set(lead.unstack().idxmax())
    assert lead.min() > 0
    says(
        "transformers",
        *rows,
        f"deviation of {IN_WORDS[runs['seed'].nunique()]} seeds",
        f"in every row, and by most at {widest:,} rows",
    )


def test_the_defaults_and_the_additions_to_the_loss():
    config, settings = Config(), Settings()
    added = " and ".join(
        f"`{name}`"
        for name in sorted(CARDS, reverse=True)
        if CARDS[name].settings.empty_cost and CARDS[name].settings.penalty
    )
    says(
        "model",
        f"d = {config.d}, u = {config.u}, d_a = {config.d_a}, r = {config.r}, {config.hidden} "
        f"hidden units, and p = q = {config.p}.",
        f"peaks at {settings.learning_rate:g},",
        f"Dropout is {settings.dropout:g}, and {settings.word_dropout:.0%} of words",
        f"{added} add to the paper's loss",
    )
    says(
        "command",
        f"the number of hops | {config.r} |",
        f"the attention's hidden layer | {config.d_a} |",
        f"units in each direction | {config.u} |",
        f"The peak learning rate | {settings.learning_rate:g} |",
    )


def test_the_limits():
    says(
        "limits",
        f"{limits.TEXT_CHARACTERS:,} characters, {limits.TEXT_TOKENS:,} tokens, and {limits.MARKS}",
        f"{limits.LINES} lines, and {limits.LINES_CHARACTERS:,} characters",
        f"{limits.TABLE_BYTES / 1e6:g} MB after decompression, {limits.TABLE_ROWS:,} rows and "
        f"{limits.TABLE_COLUMNS:,} columns",
        f"{limits.CHECKPOINT_BYTES / 1e6:g} MB, {MAX_HOPS} hops, {limits.TARGETS} targets, "
        f"{limits.LABELS:,} labels for each target, and {limits.LABEL_CHARACTERS / 1e6:g} million",
        f"| {limits.HOPS} rows,",
        f"{limits.HEADS:,} heads in all layers together, "
        f"and {limits.PATTERN_VALUES / 1e6:g} million",
        f"{limits.ATTENTION_BYTES / 1e6:g} MB after decompression, "
        f"{limits.ATTENTION_VALUES / 1e6:g} million values",
        row("Models on one slider in Watch", limits.WATCHED_MODELS),
        row("A PNG figure", f"{limits.PNG_PIXELS / 1e6:g} million pixels"),
    )
