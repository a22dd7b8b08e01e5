from typing import Any

from annotations.lib.errors import Refused


def load(kind: Any, name: str, **settings: Any) -> Any:
    """A transformers model, configuration or processor, by hub name or from a folder."""
    try:
        return kind.from_pretrained(name, **settings)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise Refused(
            f"Cannot load {name}: {cause} Give a Hugging Face model that this machine can "
            "download, or a folder that holds one."
        ) from None
