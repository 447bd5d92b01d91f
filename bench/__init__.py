"""Benchmarks: Footfall beside its peers, on the same work, with the answers compared. Run by `./dev bench`."""
