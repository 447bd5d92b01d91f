"""One file a benchmark, named as `./dev bench` names it."""
