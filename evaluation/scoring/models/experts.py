"""Experts and their pairwise judgements."""
