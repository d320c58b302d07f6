"""Bytes to text, the same way for every file that we read."""

import re

# What editors save. UTF-7 and ISO 2022 are left out, as they would give plain ASCII another meaning.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "gb18030", "big5hkscs", "cp932", "cp949", "cp874", *(f"cp{page}" for page in range(1250, 1259)),
)  # fmt: skip
# A terminal's code for a colour or a style: "\x1b[31m".
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")
# Control characters but for tab and newline: an escape would reach the terminal, a NUL the page.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_CONTROL_BYTES = bytes(code for code in range(128) if _CONTROL.match(chr(code)))
# What a terminal or a page obeys besides: 8-bit escapes, and overrides of the writing direction.
_STEERING = re.compile(r"[\x80-\x9f\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> tuple[str, str | None]:
    """The text with `\\n` line ends, and a sentence that says so where it may not be what was written."""
    import chardet  # It takes a while to load, and a command may have no file to read.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"] or "utf-8"
    text = data.decode(encoding, "replace")
    doubt = None
    if not encoding.startswith("utf") and not data.isascii():
        doubt = f"Not UTF-8: it was read as {encoding}, which is a guess."
    elif text.count("\ufffd") > data.count("\ufffd".encode()):
        doubt = f"Not valid {encoding.upper()}: some characters were replaced."
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, doubt


def without_colours(text: str) -> str:
    """Output saved from a terminal keeps the codes that coloured it."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """The text with U+FFFD for control characters."""
    if text.isascii() and len(text.encode().translate(None, _CONTROL_BYTES)) == len(text):
        return text  # As nearly always, and several times as quick to tell.
    return _CONTROL.sub("\ufffd", text)


def plain_line(text: str) -> str:
    """The text on one line, with U+FFFD for whatever could steer how the rest of that line is shown."""
    return _STEERING.sub("\ufffd", " ".join(printable(text).split()))
