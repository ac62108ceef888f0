"""What the encoder reads of a question. The original is always kept as typed."""

import re
import unicodedata

UNDETERMINED = "und"

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_HANGUL = re.compile("[\uac00-\ud7a3\u3131-\u318e]")
_KANA = re.compile("[\u3041-\u30fa]")


def normalise(text: str) -> str:
    # NFC, since NFKC would turn "1½" into "11/2".
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def reading(text: str, stem: str = "") -> str:
    """The one string that stands for a question: a matrix row is read after its stem."""
    return normalise(f"{stem} {text}")


def language_of(text: str, tag: str = "") -> str:
    """The primary subtag of the given BCP 47 tag or, failing that, what the script suggests."""
    if tag:
        return re.split("[-_]", tag)[0].lower()
    if _HANGUL.search(text):
        return "ko"
    if _KANA.search(text):
        return "ja"
    if all(letter.isascii() for letter in text if letter.isalpha()):
        return "en"
    return UNDETERMINED
