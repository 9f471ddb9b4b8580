"""A module for each system, whose `draw(rng)` gives the objects of one snapshot."""
