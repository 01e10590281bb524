"""Advice on common slips in C and C++, each given only on the evidence of a run or of gcc."""
