"""The instruction guard's verdicts."""

from bench.guard.__main__ import faults

BUDGETS = {"avx2": {"clone-hearts": 500.0}, "baseline": {"clone-hearts": 600.0}}


def test_ten_percent_over_is_the_limit():
    assert faults({"avx2": {"clone-hearts": 549.0}}, BUDGETS) == []
    assert faults({"avx2": {"clone-hearts": 555.0}}, BUDGETS) == [
        "clone-hearts on avx2 takes 555.0 instructions, 11% over its budget of 500.0"
    ]


def test_operations_and_budgets_must_match():
    assert faults({"avx2": {"key-hearts": 1.0}}, BUDGETS) == [
        "clone-hearts on avx2 was not counted",
        "key-hearts on avx2 has no budget",
    ]
