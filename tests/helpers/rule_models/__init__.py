"""Plain models of the rules, written from docs/rules.md with lists of names and none of the engine.

A model is a generator over one deal. It yields `(seat, legal move names)`, is sent the move that
was made, and returns the scores.
"""

from rule_models.four_a_four import four_a_four
from rule_models.trick_games import hearts, jinx, quinto

MODELS = {"hearts": hearts, "jinx": jinx, "quinto": quinto, "4a4": four_a_four}
