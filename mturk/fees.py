from decimal import ROUND_UP, Decimal

CENT = Decimal("0.01")
LARGE_HIT = 10  # From this many assignments the fee doubles, and a smaller HIT cannot grow to it.


def fee(amount: Decimal, assignments: int = 1) -> Decimal:
    """Amazon's fee on one reward or bonus. Its rounding is undocumented, so ours errs high."""
    rate = Decimal("0.4") if assignments >= LARGE_HIT else Decimal("0.2")
    return max((amount * rate).quantize(CENT, ROUND_UP), CENT)
