"""Bytes to text, the same way for every file that we read."""

import json
import re

# Control characters but for tab and newline: an escape would reach the terminal, a NUL the page.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_CONTROL_BYTES = bytes(code for code in range(128) if _CONTROL.match(chr(code)))
# What a terminal or a page obeys besides: 8-bit escapes, and overrides of the writing direction.
_STEERING = re.compile(r"[\x80-\x9f\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> tuple[str, bool]:
    """The text with `\\n` line ends, and whether every byte could be decoded. The rest becomes U+FFFD."""
    # Despite its home, this only looks at byte order marks and NULs, which suits any text.
    encoding = json.detect_encoding(data)
    try:
        text, exact = data.decode(encoding), True
    except UnicodeDecodeError:
        text, exact = data.decode(encoding, "replace"), False
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, exact


def printable(text: str) -> str:
    """The text with U+FFFD for control characters."""
    if text.isascii() and len(text.encode().translate(None, _CONTROL_BYTES)) == len(text):
        return text  # As nearly always, and several times as quick to tell.
    return _CONTROL.sub("\ufffd", text)


def plain_line(text: str) -> str:
    """The text on one line, with U+FFFD for whatever could steer how the rest of that line is shown."""
    return _STEERING.sub("\ufffd", " ".join(printable(text).split()))
