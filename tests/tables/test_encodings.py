import pytest

from ssa_core import SSAError
from tests.helpers import ROOT
from tests.tables.helpers import HEADER, delimited, pairs

POLISH = ["Pyszne pierogi, gorąco polecam", "Kelner był niemiły", "Świeże ciasto i cicha sala"]
RUSSIAN = ["Очень вкусный суп и быстрый официант", "В номере было холодно и грязно"]
JAPANESE = ["駅から近くて便利なホテルでした", "スープが冷めていて残念です"]
TEXTS = [
    ("big5", ["房間很乾淨，服務也很周到", "等了一個小時還沒有上菜"]),
    ("cp949", ["방이 깨끗하고 직원이 친절했어요", "음식이 너무 늦게 나왔습니다"]),
    ("euc-jp", JAPANESE),
    ("shift-jis", JAPANESE),
    ("iso-2022-jp", JAPANESE),
    ("cp1250", POLISH),
    ("cp1250", ["Polévka byla výborná a číšník příjemný", "Už sem nikdy nepůjdu"]),
    ("cp1251", RUSSIAN),
    ("koi8-r", RUSSIAN),
    ("cp1253", ["Το δωμάτιο ήταν πολύ καθαρό", "Περιμέναμε μία ώρα για το φαγητό"]),
    ("cp1254", ["Çorba çok lezzetliydi, teşekkürler", "Odamız soğuk ve kirliydi"]),
    ("cp1256", ["الغرفة نظيفة والخدمة سريعة", "الطعام بارد ولن أعود"]),
    ("mac-roman", ["We’d call it “cosy”", "The purée wasn’t warm – a pity"]),
    ("mac-roman", ["It wasn’t bad", "It’s poor"]),
    ("cp1252", ["We paid £20 for it", "A naïve plot"]),
    ("cp1252", ["¡Qué sopa tan buena!", "El niño no quiso más"]),
]


def rows_of(texts):
    return [(f"{text} ({i})", "ab"[i % 2]) for i in range(6) for text in texts]


@pytest.mark.parametrize(("encoding", "texts"), TEXTS, ids=[encoding for encoding, _ in TEXTS])
def test_an_older_encoding_is_guessed_rightly_and_can_be_given(read, encoding, texts):
    content = delimited([HEADER, *rows_of(texts)]).encode(encoding)
    guessed, given = read(content), read(content, encoding=encoding)
    assert pairs(guessed) == pairs(given) == rows_of(texts)
    assert "encoding" in guessed.read_warnings or content.isascii()
    assert given.read_warnings == {}


@pytest.mark.parametrize(
    ("encoding", "content"),
    [
        ("shift-jis", "text\nとても美味しかったです"),
        ("gbk", "text\nIt wasn’t bad\nIt’s poor"),
        ("cp1252", "text\rThe café was “lovely”"),
    ],
)
def test_too_little_to_tell_by_gets_a_warning_that_shows_the_reading(read, encoding, content):
    guessed = read(content.encode(encoding))
    assert guessed.texts[0][-3:] in guessed.read_warnings["encoding"]
    assert read(content.encode(encoding), encoding=encoding).texts == content.splitlines()[1:]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_whole_file_decides_and_not_its_start(read, encoding):
    last = "The café wasn’t “cheap”"
    assert (
        read(("A plain line. " * 20_000 + f"\n{last}").encode(encoding), "t.txt").texts[1] == last
    )


def test_english_with_one_accent_is_read_as_windows_1252(read):
    content = (ROOT / "app/sample-reviews.csv").read_text("utf-8").encode("ascii", "ignore")
    table = read(content + "A café,positive,food".encode("cp1252"), label_columns=["sentiment"])
    assert table.texts[-1] == "A café"


def test_damaged_utf_8_is_never_read_without_a_word(read):
    content = "text\né é é é\nok\n".encode() + b"\xff"
    assert "encoding" in read(content).read_warnings
    with pytest.raises(SSAError, match="UTF-8, but line 4"):
        read(content, encoding="utf-8")


def test_a_given_encoding_wins_over_the_guess(read):
    assert read("text\nСуп\nЧай".encode("cp1251"), encoding="latin-1").texts == ["Ñóï", "×àé"]


@pytest.mark.parametrize("encoding", ["klingon", "zip", "idna", "a\0b"])
def test_what_is_no_encoding_is_refused(read, encoding):
    with pytest.raises(SSAError, match="There is no encoding"):
        read("text\nfine", encoding=encoding)


@pytest.mark.parametrize(
    "command",
    [
        "data",
        "predict sentiment",
        "evaluate sentiment --map a=positive --map b=negative",
        "train --epochs 1 --units 2 --out {}/m.safetensors",
        "analyze --file",
    ],
)
def test_every_command_warns_of_a_guess_until_the_encoding_is_given(ssa, tmp_path, command):
    rows = [(f"{text} {i}", label) for i in "xy" for text, label in rows_of(POLISH)]
    (tmp_path / "t.csv").write_bytes(delimited([HEADER, *rows]).encode("cp1250"))
    arguments = [*command.format(tmp_path).split(), tmp_path / "t.csv"]
    guessed = ssa(*arguments)
    assert not guessed.failed
    assert "best guess is WINDOWS-1250" in guessed.err
    assert "--encoding" in guessed.err
    (tmp_path / "m.safetensors").unlink(missing_ok=True)
    given = ssa(*arguments, "--encoding", "windows-1250")
    assert not given.failed
    assert "guess" not in given.err
