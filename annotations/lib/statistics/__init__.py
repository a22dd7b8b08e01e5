"""Judgements in, a Report out. Only `report` and `formats` load without NumPy."""
