"""Where models run and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def precision() -> torch.dtype:
    """Half precision only where the hardware has it; emulating it is slower than going without."""
    if device() == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32


def attention() -> str | None:
    """On a CPU the fused kernel trains more slowly than plain attention on sentence lengths."""
    return "eager" if device() == "cpu" else None


@contextmanager
def inference() -> Iterator[None]:
    # Not float16, in which T5 overflows.
    half = precision() == torch.bfloat16
    with torch.no_grad(), torch.autocast(device(), torch.bfloat16, enabled=half):
        yield
