from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import texts
from benchmarks.tools.base import Peer

# Without these it reports home.
SILENT = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


class LabelStudio(Peer):
    name = "Label Studio"
    packages = ("label-studio==1.23.2",)

    def load(self, catalogue: Path, workers: int) -> float:
        self.variables = SILENT | {"BASE_DATA_DIR": str(self.folder), "DJANGO_DB": self.database}
        if (url := urlsplit(self.bench.new_database(self.database))).hostname:
            self.variables |= {
                "POSTGRE_HOST": url.hostname,
                "POSTGRE_PORT": str(url.port),
                "POSTGRE_NAME": url.path[1:],
            }
        return self.inside("label_studio_steps.py", "load", catalogue)

    def fill(self) -> None:
        self.inside("label_studio_steps.py", "fill", texts.sentence())

    def export(self) -> tuple[float, int]:
        seconds = self.inside("label_studio_steps.py", "export")
        return seconds, len(texts.read(self.folder / "export.csv"))
