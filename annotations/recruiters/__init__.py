from django.conf import settings
from django.utils.module_loading import import_string

from annotations.lib.errors import Refused
from annotations.recruiters.base import Recruiter
from annotations.recruiters.marketplace import Marketplace


def recruiter(name: str) -> Recruiter:
    if name not in settings.RECRUITERS:
        raise Refused(
            f"{name} is not a recruiter. Choose one of: {', '.join(settings.RECRUITERS)}."
        )
    return import_string(settings.RECRUITERS[name])()


def market(name: str) -> Marketplace:
    found = recruiter(name)
    if not isinstance(found, Marketplace):
        raise Refused(f"{name} is not a marketplace.")
    return found
