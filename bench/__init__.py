"""Benchmarks: Footfall beside its peers, on the same work, with the answers compared. Run by `./dev bench`.

To add one, put a file in cases/ with a subclass of `Race` and a function `races(scale)`.
"""
