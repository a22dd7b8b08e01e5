from django.apps import AppConfig
from django.conf import settings

from annotations.lib.catalogs import compile_catalogs


class AnnotationsConfig(AppConfig):
    name = "annotations"
    verbose_name = "PivotCrowd"

    def ready(self) -> None:
        folders = [settings.FIXTURES / "locale", settings.CROWD_HOME / "locale"]
        compile_catalogs(folders, settings.LOCALE_PATHS[0])
