"""Table studies: the models on any table of measured indicators."""
