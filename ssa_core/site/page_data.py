"""The constants, tokeniser rules, vocabulary and weights that are embedded in the live page."""

import re
from functools import cache
from typing import Any

import safetensors.torch
from spacy.symbols import ORTH

from ssa_core.common import formatting, limits, phrases
from ssa_core.models.checkpoint_backend import CheckpointBackend
from ssa_core.models.checkpoint_notes import long_text_note
from ssa_core.models.model import Model
from ssa_core.render import flow, roles
from ssa_core.render.stats import build_stats, comparison_remarks
from ssa_core.results import comparison
from ssa_core.results.analysis import Analysis, for_target
from ssa_core.site.js_regex import to_js_regex
from ssa_core.store import checkpoint
from ssa_core.text import emoji, glued_words, language, normalise, spelling, tokens, vocabulary
from ssa_core.text.spacy_rules import tokenizer_for

_ANY_TEXT = "a"  # its result is used only for what does not depend on the text
_LAST_CODE_POINT = 0x1FFFF  # no later one has a case, or is an emoji
# The regular expressions and numbers that JavaScript reads as `py.MODULE.NAME`.
_CONSTANTS = {
    comparison: "SAME_OVERLAP",
    emoji: "EMOTICON PICTOGRAPH",
    glued_words: "CLITIC NOTATION PARTS WHOLE WORD",
    language: "WORD",
    limits: "MARKS TEXT_CHARACTERS TEXT_TOKENS",
    normalise: "INVISIBLE",
    flow: "MAX_HOPS MAX_TOKENS TOKENS_OF_A_LONG_TEXT UNITS",
    roles: "CLEAR_LEAD",
    spelling: "MIN_RANK_RATIO LONGEST MAX_RUNS ROMAN ELONGATED",
    tokens: "ADDRESS ADDRESS_OR_EMOTICON CHUNK LONGEST_RUN MARKS STANDALONE WORD_OR_MARK",
    vocabulary: "COMMON RESERVED UNKNOWN",
    formatting: "DIRECTION LINE_END UNPRINTABLE",
}


def page_data(backends: list[CheckpointBackend]) -> dict[str, Any]:
    """Collect the page's JSON data, for one checkpoint or two with the same tokeniser."""
    results = [Model(backend).analyze(_ANY_TEXT) for backend in backends]
    return {
        "constants": _constants(),
        "tokeniser": _tokeniser_data(tokeniser_of(backends[0])),
        "checkpoints": list(map(_checkpoint_data, backends, results)),
        "pair": _comparison_data(*results) if len(results) == 2 else None,
    }


def tokeniser_of(backend: CheckpointBackend) -> tokens.Tokeniser:
    return backend.tokenise(_ANY_TEXT).tokeniser


def serialise_weights(backend: CheckpointBackend) -> bytes:
    """Serialise a checkpoint's tensors, quantised as in its file."""
    return safetensors.torch.save(checkpoint.quantise(backend.to_checkpoint().network))


@cache
def _constants() -> dict[str, dict[str, Any]]:
    constants = {"phrases": {name: text for name, text in vars(phrases).items() if name.isupper()}}
    for module, names in _CONSTANTS.items():
        values = {name: getattr(module, name) for name in names.split()}
        constants[module.__name__.rpartition(".")[2]] = {
            name: value if isinstance(value, int | float) else to_js_regex(value)
            for name, value in values.items()
        }
    characters = map(chr, range(_LAST_CODE_POINT))
    constants["normalise"]["FOLDED"] = {c: c.casefold() for c in characters if c != c.casefold()}
    constants["normalise"]["PLAIN"] = {chr(code): plain for code, plain in normalise.PLAIN.items()}
    constants["spelling"]["TYPO_KINDS"] = [
        (least, kind) for kind, (least, _) in spelling.TYPO_KINDS.items()
    ]
    return constants


def _tokeniser_data(tokeniser: tokens.Tokeniser) -> dict[str, Any]:
    code, version, whole = tokeniser
    rules: Any = tokenizer_for(code)
    searches = {"prefix": rules.prefix_search, "suffix": rules.suffix_search}
    searches |= {"infix": rules.infix_finditer, "unsplit": rules.token_match}
    special = {
        text: [next(v for k, v in part.items() if k in ("ORTH", ORTH)) for part in parts]
        for text, parts in rules.rules.items()
    }
    detectable = language.NAMES if code in language.NAMES else {}
    return {
        "language": code,
        "languageName": language.NAMES.get(code),
        "version": version,
        "whole": sorted(whole or ()),
        "affixes": {name: to_js_regex(f.__self__) for name, f in searches.items() if f},
        "special": sorted(special.items()),
        "stopWords": {other: sorted(language.spacy_stop_words(other)) for other in detectable},
        "lookalikes": sorted(spelling.lookalikes()) if (code, version) == ("en", 2) else [],
    }


def _checkpoint_data(backend: CheckpointBackend, result: Analysis) -> dict[str, Any]:
    card, known, long_texts = backend.card, backend.vocabulary(), backend.long_texts

    def first_known(words: list[str]) -> str | None:
        return next((word for word in words if word in known), None)

    return {
        "name": formatting.printable(result.checkpoint),
        "config": vars(card.config),
        "words": known.words,
        "emoji": {c: first_known(emoji.substitutes(c, card.language)) for c in _all_emoji()},
        "emoticons": [
            (
                to_js_regex(re.compile(each.emoticons)),
                first_known(each.substitutes_in(card.language)),
            )
            for each in emoji.EMOTIONS
            if each.emoticons
        ],
        "targets": [
            vars(target) | {"meaning": build_stats(answer.attention)[0].meaning}
            for target, answer in zip(card.all_targets, result.answers.values(), strict=True)
        ],
        "idleThresholds": backend.idle_thresholds,
        "longTexts": long_texts
        and {"overTokens": long_texts.over_tokens, "note": long_text_note(long_texts)},
        "roles": [
            {"name": role.name, "words": role.words, "profile": role.profile[0]}
            for role in roles.build_roles(result.attention)
        ],
    }


@cache
def _all_emoji() -> list[str]:
    return emoji.PICTOGRAPH.findall("".join(map(chr, range(_LAST_CODE_POINT))))


def _comparison_data(left: Analysis, right: Analysis) -> dict[str, Any]:
    penalised = comparison.penalised_side(left.attention, right.attention)
    names = comparison.side_phrases(left.checkpoint, right.checkpoint)
    return {
        "title": "Side by side" if penalised is None else "Penalty on and off",
        "first": penalised or 0,  # the side of which the verdict speaks first
        "sidePhrases": names if penalised is None else comparison.ON_AND_OFF,
        "remarks": [
            (
                target,
                comparison_remarks([for_target(side, target).attention for side in (left, right)]),
            )
            for target in left.answers | right.answers
        ],
    }
