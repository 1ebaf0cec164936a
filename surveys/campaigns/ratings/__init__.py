"""Ratings that were collected elsewhere, loaded as a closed campaign."""
