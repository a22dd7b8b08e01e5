from importlib.util import find_spec

from annotations.lib.errors import Refused

MODELS = ("torch", "transformers", "accelerate")


def require(*packages: str) -> None:
    if missing := [name for name in packages if find_spec(name) is None]:
        raise Refused(
            f"This needs the training extra, and these are not installed: {', '.join(missing)}. "
            'In your clone of PivotCrowd, run: pip install ".[training]"'
        )
