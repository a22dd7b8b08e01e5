class Refused(Exception):
    """A request that cannot be met. The message names the cause and the next step."""
