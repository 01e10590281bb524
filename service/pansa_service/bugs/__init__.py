"""Grouping a round's failing submissions by their bugs, and the staff's notes on those."""
