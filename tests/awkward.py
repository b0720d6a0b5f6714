"""Texts that are hard to show. SSA_TEXTS may name a JSON Lines file of more {"name", "text"}."""

import json
import os
from pathlib import Path

MARKUP = (
    '<i>So</i> </script><img src="//x.invalid/a" onerror="fail()"> ![x](//x.invalid/b) :blue[y]'
)
AWKWARD = {
    "repeats": "no, no, no and no",
    "typography": "It wasn’t “bad” – ＲＥＡＬＬＹ… ﬁne",
    "money": "$5 for *tea* and $7 for _cake_ `now`",
    "markup": MARKUP,
    "tex": r"100% of {A&B} #2: x_1^2 ~ \end $ < | > -- ``ok''",
    "spreadsheet": "=1+1 -2 +3 @SUM(B2) ok",
    "one token": "Superb",
    "marks": "¿¡…?",
    "spacing": "Nice bed.\r\n\r\n\tCold\u00a0shower.\u2028Never\u3000again.",
    "invisible": "\u2060Ex\u00adcel\u200clent vie\u0301w \u202etext",
    "emoji": "Yes 👩🏾‍🍳 🏳️‍🌈🇯🇵 1️⃣ good",
    "chinese": "早餐很好吃，可是USB插口坏了。",
    "hebrew": "החדר היה נקי אבל רועש",
    "address": "Menu at https://example.org/" + "ab/" * 120 + " today",
    "run": "Wow" + "?" * 700,
    "surrogate": "Fine \udc80 hotel",
    "controls": "Bad\x00 soup\x1b[2J\x07 here\x0c\x9b",
}

if (more := Path(os.environ.get("SSA_TEXTS", ""))).is_file():
    rows = map(json.loads, more.read_text(encoding="utf-8").splitlines())
    AWKWARD |= {f"more: {row['name']}": row["text"] for row in rows if row["name"] != "blank"}
