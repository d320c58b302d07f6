"""Checks on an address, before we pay to send anything there."""

import re

POSTCODES = {"US": r"\d{5}(-\d{4})?", "CA": r"[A-Z]\d[A-Z] ?\d[A-Z]\d"}


def is_deliverable(address):
    pattern = POSTCODES.get(address.country)
    if pattern and not re.fullmatch(pattern, address.postcode):
        return False
    return bool(address.street and address.city)
