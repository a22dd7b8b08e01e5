"""Keeping a marketplace and our records in step.

Every round reads the marketplace first and then sends only what still differs. An intent is
committed before its call, and no call is made inside a transaction, so a round can die anywhere.
"""
