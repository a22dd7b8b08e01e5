from django.conf import settings

from annotations.lib import presets


def preset(language: str) -> presets.Preset:
    """The shipped terms and rules of a language, under the installation's own changes."""
    folders = [settings.FIXTURES / "languages", settings.CROWD_HOME / "languages"]
    return presets.load(language, folders)
