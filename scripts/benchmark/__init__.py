"""Measures the speed and the memory of sim. `scripts/bench` starts it.

A machine's speed drifts, so most results are ratios of two things that were timed in turn.
A *suite* is a function that takes a `Lab`, measures something, and prints rows of the table.
"""
