"""Reads dates as tools and people spell them. One that could mean two days is no date."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

from sitegen.model.dates import moment

_MONTH_NAMES = (
    "january enero января janeiro januar janvier", "february febrero февраля fevereiro februar février",
    "march marzo марта março märz mars", "april abril апреля avril", "may mayo мая maio mai",
    "june junio июня junho juni juin", "july julio июля julho juli juillet", "august agosto августа août",
    "september sept septiembre сентября setembro septembre",
    "october octubre октября outubro oktober octobre",
    "november noviembre ноября novembro novembre", "december diciembre декабря dezembro dezember décembre",
)  # fmt: skip
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"  # Both juin and juillet.
}
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "msk": 3, "cet": 1, "cest": 2,
               "est": -5, "edt": -4, "cdt": -5, "mdt": -6, "pst": -8, "pdt": -7}  # fmt: skip

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_DAY_SPELLINGS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR} ?[-/._年년] ?(?P<month>\d\d?) ?[-/._月월] ?(?P<day>\d\d?)[日일]?",  # 2026-02-11
        rf"\b(?P<name>[^\W\d]{{3,10}})\.? {_DAY},? {_YEAR}",  # February 11, 2026
        rf"{_DAY}\.?[ -](?:de |of )?(?P<name>[^\W\d]{{3,10}})[.,]?[ -](?:de )?{_YEAR}",  # 11 de mayo de 2026
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",  # 11.02.2026, 2/28/2026
    )
]
# What may follow a day: "T18:00:00.250+01:00", " 6:00 PM UTC", " 08:00 (UTC+8)".
_TIME = re.compile(
    r"(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m\b)?"
    r" ?[(（\[]?(?:(?:utc|gmt) ?)?(?:([+-])(\d\d?):?(\d\d)?(?![\d:])|([a-z]{1,4})\b)?",
    re.IGNORECASE,
)
# A stamp in a name: "20260218", "20260218-020000", "20261225-100310178", "20260218T020000Z".
_STAMP = re.compile(
    r"(?<![0-9a-z])(20\d\d)(\d\d)(\d\d)(?:[-_T]?(\d\d)(\d\d)(\d\d)(\d{3})?Z?)?(?![0-9a-z])", re.I
)
# Seconds or milliseconds since 1970, in this century: "1771372800".
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_LONGEST_TEXT = 400


def parse_date(text: str | None) -> str | None:
    """The first date in the text, in ISO 8601. A bare day stays one, and a time without a zone is UTC."""
    text = " ".join((text or "")[:_LONGEST_TEXT].split())
    if epoch := _EPOCH.fullmatch(text):
        return _iso(datetime.fromtimestamp(int(epoch[1]), UTC))
    found = sorted((match for p in _DAY_SPELLINGS for match in p.finditer(text)), key=re.Match.start)
    for match in found:
        if day := _day(match):
            return _with_time(day, _TIME.match(text, match.end()))
    return _stamp(text)


def date_in_path(path: str) -> str | None:
    """The date in a file's name, else in the nearest folder's above it, as in `2026/02/11/`."""
    return next(filter(None, map(parse_date, [*reversed(path.split("/")), path])), None)


def in_utc(time: str | None) -> str:
    """One spelling of a parsed date whatever its zone, for ids. It is empty for no date."""
    return _iso(moment(time)) if time and "T" in time else time or ""


def _day(match: re.Match[str]) -> date | None:
    parts = match.groupdict()
    if "name" in parts:
        month, day = _MONTHS.get(parts["name"].lower(), 0), int(parts["day"])
    elif "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        # With dots the day always comes first. With slashes it depends on the writer's country.
        if parts["mark"] != "." and first != second and max(first, second) <= 12:
            return None
        month, day = (first, second) if second > 12 else (second, first)
    else:
        month, day = int(parts["month"]), int(parts["day"])
    try:
        return date(int(parts["year"]), month, day)
    except ValueError:
        return None


def _with_time(day: date, time: re.Match[str] | None) -> str:
    if time is None:
        return day.isoformat()
    hour, minute, second, fraction, half, sign, zone_hours, zone_minutes, zone_name = time.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    if sign:
        offset = int(f"{sign}1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0))
    elif zone_name.isupper() and zone_name.lower() not in _ZONE_HOURS:
        return day.isoformat()  # CST and IST each name several zones, so only the day is certain.
    else:
        offset = timedelta(hours=_ZONE_HOURS.get(zone_name.lower(), 0))
    try:
        clock = (hours, int(minute), int(second or 0), int(fraction[:3].ljust(3, "0")) * 1000)
        return _iso(datetime(day.year, day.month, day.day, *clock, timezone(offset)))
    except ValueError:
        return day.isoformat()


def _stamp(text: str) -> str | None:
    for match in _STAMP.finditer(text):
        year, month, day, hour, minute, second, millisecond = map(int, match.groups("0"))
        try:
            stamped = datetime(year, month, day, hour, minute, second, millisecond * 1000, UTC)
        except ValueError:
            continue
        return _iso(stamped) if match[4] else stamped.date().isoformat()
    return None


def _iso(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds" if time.microsecond else "seconds").replace("+00:00", "Z")
