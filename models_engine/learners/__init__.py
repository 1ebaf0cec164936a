"""The models that learn from ratings: two networks and a self-organising map."""
