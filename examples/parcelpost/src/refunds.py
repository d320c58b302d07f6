"""Refunding the postage of labels that were never used."""

from datetime import UTC, datetime, timedelta

from . import store


def refund(account, label_id, cents):
    with store.locked_label(account, label_id) as label:
        if datetime.now(UTC) - label.bought_at > timedelta(days=30):
            raise ValueError("Labels are refunded for 30 days. Ask the carrier instead.")
        if cents > label.paid_cents - label.refunded_cents:
            raise ValueError("Ask for no more than what is left of the postage.")
        label.refunded_cents += cents
        store.credit(account, cents)
