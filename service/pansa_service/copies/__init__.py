"""Ranking a round's sources by their likeness, for its staff."""
