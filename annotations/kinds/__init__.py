from annotations.kinds.base import Kind
from annotations.kinds.compare import Compare
from annotations.kinds.describe import Describe
from annotations.kinds.grade import Grade
from annotations.kinds.rate import Rate
from annotations.kinds.translate import Translate

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in [Describe(), Translate(), Rate(), Compare(), Grade()]
}
