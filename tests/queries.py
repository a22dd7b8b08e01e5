def count(captured):
    """How many queries ran. PostgreSQL prepares one on first use, whichever test that is in."""
    return sum(not query["sql"].startswith("PREPARE ") for query in captured)
