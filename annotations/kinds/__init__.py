from annotations.kinds.base import Kind
from annotations.kinds.describe import Describe

KINDS: dict[str, Kind] = {kind.name: kind for kind in [Describe()]}
