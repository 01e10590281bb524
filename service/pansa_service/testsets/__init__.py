"""Versions of a problem's tests, and the inputs that its staff add to them."""
