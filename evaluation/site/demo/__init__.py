"""A made-up university, for the demo and the benchmarks."""
