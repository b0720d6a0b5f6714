"""Emoji and emoticons, and the words that can stand in for them."""

import re
import unicodedata
from typing import NamedTuple

import regex


class Feeling(NamedTuple):
    en: str
    zh: str
    emoji: str
    emoticons: str = ""  # a pattern, for text in lower case

    def stand_ins(self, language: str, typed: str = "") -> list[str]:
        """Its word in that language, then the emoji that was typed, then its others."""
        return [*{"en": [self.en], "zh": [self.zh]}.get(language, []), *typed, *self.emoji]


FEELINGS = (
    Feeling("love", "爱", "❤😍🥰😘😻💕💖💗💓💞💘💝💙💚💛💜🧡🤍🖤🤎🩷♥❣🫶😚😙💋", r"<3+|:-?\*"),
    Feeling(
        "happy",
        "喜",
        "😊😀😃😄😁☺🙂🤗😇😌😸😺😉😎",
        r"[:=;]'?-?[)\]]+|(?<!.)\(+-?[:=]|[:=;]-?d+|\^[_.-]*\^|(?<!.):3",
    ),
    Feeling("funny", "乐", "😂🤣😆😹😜😝😛🤪", r"(?<!\w)xd+|[:;]-?p"),
    Feeling("great", "赞", "👍👌👏🙌💯💪✅🏆🥇⭐🌟🤙🤘"),
    Feeling("awesome", "棒", "🤩🔥🎉🥳🎊✨"),
    Feeling("delicious", "香", "😋🤤"),
    Feeling("thanks", "谢", "🙏"),
    Feeling("angry", "怒", "😡😠🤬😤👿😾💢🖕", r">:-?[(\[]+"),
    Feeling(
        "sad",
        "哭",
        "😢😭😥😿💔☹🙁😔😟😓",
        r"[:=;]'?-?[(\[]+|(?<!.)\)+-?[:=]|</3+|(?<!\w)t_+t|;_+;|(?<!.):c",
    ),
    Feeling("disappointed", "差", "😞😕🫤", r"[:=]-?[/\\]"),
    Feeling("annoying", "烦", "😒🙄😑🤦", r"-_+-|>[_.]<"),
    Feeling("awful", "糟", "😩😫😖😣"),
    Feeling("disgusting", "臭", "🤮🤢💩"),
    Feeling("bad", "坏", "👎❌🗑🤡"),
    Feeling("boring", "闷", "🥱😴💤"),
    Feeling("scared", "怕", "😱😨😰😧😦🙀"),
    Feeling("awkward", "尬", "😬😳"),
    Feeling("sick", "病", "🤒🤕🤧😷"),
    Feeling("surprised", "惊", "😮😯😲🤯", r":-?o|(?<!\w)o_+o"),
    Feeling("hmm", "嗯", "🤔🤨🧐😐😶🤷", r":-?\|"),
)
# Not after a digit or a lone letter, as in "x<3" and "c:\", and not where a word goes on.
EMOTICON = re.compile(
    rf"(?<!\d)(?<!\b\w)(?:{'|'.join(f.emoticons for f in FEELINGS if f.emoticons)})(?![\w/\\])"
)
_BY_EMOJI = {emoji: feeling for feeling in FEELINGS for emoji in feeling.emoji}
PICTURE = regex.compile(r"\p{Extended_Pictographic}")
_NOT_THE_THING = {"face", "sign", "symbol", "mark", "button"}


def is_emoji(word: str) -> bool:
    """Whether a token is an emoji or an emoticon."""
    return bool(PICTURE.match(word) or EMOTICON.fullmatch(word))


def substitutes(word: str, language: str) -> list[str]:
    """What an emoji or emoticon could be read as, best first. Empty for any other token."""
    if not is_emoji(word):
        return []
    # The first code point is the emoji without its skin tone or gender.
    feeling = _BY_EMOJI.get(word[0]) or next(
        (f for f in FEELINGS if re.fullmatch(f.emoticons, word)), None
    )
    if feeling:
        return feeling.stand_ins(language, word[0] if word[0] in _BY_EMOJI else "")
    thing = re.split(" (?:with|and|in|on|for|without) ", unicodedata.name(word[0], "").lower())[0]
    nouns = [part for part in thing.split() if part not in _NOT_THE_THING]
    return [word[0], *nouns[-1:]] if language == "en" else [word[0]]
