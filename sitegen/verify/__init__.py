"""Asks the user's own coding agent what we cannot tell, checks its answers, and stores them."""
