"""Reads, checks and completes what `Game.from_position` is given: a reader for each game.

A reader's checks use only what every seat knows, or what the samplers infer. So each world that is
sampled from a position is a position too, and can be pickled and recorded.
"""
