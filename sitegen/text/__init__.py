"""What every stage does with plain text: decoding it, comparing it, and wording counts."""
