"""What a parcel costs to send, in cents."""

from cachetools import TTLCache

_quotes = TTLCache(maxsize=10_000, ttl=3600)


def billable_grams(parcel):
    volumetric = parcel.length * parcel.width * parcel.height // 5
    return max(parcel.grams, volumetric)


def quote(carrier, parcel, currency):
    key = (carrier.id, parcel.zone, billable_grams(parcel))
    if key not in _quotes:
        _quotes[key] = carrier.fetch_rate(parcel, currency)
    return _quotes[key]
