"""Analyses of uploaded tables."""
