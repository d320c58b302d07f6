"""Trains the Markdown reader's models from labelled files. `make train` runs it."""
