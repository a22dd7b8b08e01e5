"""Each module here is a part of `python -m benchmarks`: a docstring and `run(bench)`."""
