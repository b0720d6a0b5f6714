"""Emoji and emoticons, and the words that can stand in for them."""

import re
import unicodedata
from typing import NamedTuple

import regex


class Emotion(NamedTuple):
    en: str
    zh: str
    emoji: str
    emoticons: str = ""  # a pattern, for text in lower case

    def substitutes_in(self, language: str, typed: str = "") -> list[str]:
        """List substitutes, best first: the word in `language`, the typed emoji, the others."""
        words = {"en": [self.en], "zh": [self.zh]}.get(language, [])
        return [*words, *typed, *self.emoji]


EMOTIONS = (
    Emotion("love", "爱", "❤😍🥰😘😻💕💖💗💓💞💘💝💙💚💛💜🧡🤍🖤🤎🩷♥❣🫶😚😙💋", r"<3+|:-?\*"),
    Emotion(
        "happy",
        "喜",
        "😊😀😃😄😁☺🙂🤗😇😌😸😺😉😎",
        r"[:=;]'?-?[)\]]+|(?<!.)\(+-?[:=]|[:=;]-?d+|\^[_.-]*\^|(?<!.):3",
    ),
    Emotion("funny", "乐", "😂🤣😆😹😜😝😛🤪", r"(?<!\w)xd+|[:;]-?p"),
    Emotion("great", "赞", "👍👌👏🙌💯💪✅🏆🥇⭐🌟🤙🤘"),
    Emotion("awesome", "棒", "🤩🔥🎉🥳🎊✨"),
    Emotion("delicious", "香", "😋🤤"),
    Emotion("thanks", "谢", "🙏"),
    Emotion("angry", "怒", "😡😠🤬😤👿😾💢🖕", r">:-?[(\[]+"),
    Emotion(
        "sad",
        "哭",
        "😢😭😥😿💔☹🙁😔😟😓",
        r"[:=;]'?-?[(\[]+|(?<!.)\)+-?[:=]|</3+|(?<!\w)t_+t|;_+;|(?<!.):c",
    ),
    Emotion("disappointed", "差", "😞😕🫤", r"[:=]-?[/\\]"),
    Emotion("annoying", "烦", "😒🙄😑🤦", r"-_+-|>[_.]<"),
    Emotion("awful", "糟", "😩😫😖😣"),
    Emotion("disgusting", "臭", "🤮🤢💩"),
    Emotion("bad", "坏", "👎❌🗑🤡"),
    Emotion("boring", "闷", "🥱😴💤"),
    Emotion("scared", "怕", "😱😨😰😧😦🙀"),
    Emotion("awkward", "尬", "😬😳"),
    Emotion("sick", "病", "🤒🤕🤧😷"),
    Emotion("surprised", "惊", "😮😯😲🤯", r":-?o|(?<!\w)o_+o"),
    Emotion("hmm", "嗯", "🤔🤨🧐😐😶🤷", r":-?\|"),
)
# Not after a digit or a lone letter, as in "x<3" and "c:\", and not where a word goes on.
EMOTICON = re.compile(
    rf"(?<!\d)(?<!\b\w)(?:{'|'.join(f.emoticons for f in EMOTIONS if f.emoticons)})(?![\w/\\])"
)
_BY_EMOJI = {emoji: emotion for emotion in EMOTIONS for emoji in emotion.emoji}
PICTOGRAPH = regex.compile(r"\p{Extended_Pictographic}")
_GENERIC_NOUNS = {"face", "sign", "symbol", "mark", "button"}


def is_emoji(word: str) -> bool:
    """Tell whether a token is an emoji or an emoticon."""
    return bool(PICTOGRAPH.match(word) or EMOTICON.fullmatch(word))


def substitutes(word: str, language: str) -> list[str]:
    """List what an emoji or emoticon could be read as, best first. Other tokens have none."""
    if not is_emoji(word):
        return []
    # The first code point is the emoji without its skin tone or gender.
    emotion = _BY_EMOJI.get(word[0]) or next(
        (f for f in EMOTIONS if re.fullmatch(f.emoticons, word)), None
    )
    if emotion:
        return emotion.substitutes_in(language, word[0] if word[0] in _BY_EMOJI else "")
    subject = re.split(" (?:with|and|in|on|for|without) ", unicodedata.name(word[0], "").lower())[0]
    nouns = [part for part in subject.split() if part not in _GENERIC_NOUNS]
    return [word[0], *nouns[-1:]] if language == "en" else [word[0]]
