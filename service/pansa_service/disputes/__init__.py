"""Answers that learners contest, by a report or by agreeing with each other, and settling them."""
