"""Researchers' accounts. They are never deleted, so that the audit log keeps its authors."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core import signing
from django.db import transaction

from annotations.forms.accounts import NO_ACCESS, ROLES
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Event
from annotations.models.roles import LIMIT, Role, languages_of, role_of

LINK_LIFE = timedelta(days=1)
RESERVED = ("system", "command", "worker")  # the audit log's other authors


def first_link() -> str:
    """Where the first account is made; "" once there is one."""
    if User.objects.exists():
        return ""
    return f"{settings.PUBLIC_URL}/admin/welcome/?key={_signer().sign('owner')}"


def opens_first_link(key: str) -> bool:
    try:
        _signer().unsign(key, max_age=LINK_LIFE)
    except signing.BadSignature:
        return False
    return not User.objects.exists()


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="first account", sep=".")


@transaction.atomic
def create(name: str, password: str, role: Role, *, actor: str, lang: Sequence[str] = ()) -> User:
    if name.lower() in RESERVED or User.objects.filter(username__iexact=name).exists():
        raise Refused(f"The name {name} is taken. Choose another.")
    user = User.objects.create_user(name, password=password, is_staff=True)
    _give(user, role, lang)
    Event.objects.create(actor=actor, action="account.created", reason=_access(user))
    return user


@transaction.atomic
def set_role(user: User, role: str | None, *, actor: str, lang: Sequence[str] = ()) -> str:
    """With no role, neither the password nor an API token opens anything."""
    owners = User.objects.filter(is_superuser=True, is_active=True).select_for_update()
    if role != Role.OWNER and list(owners) == [user]:
        raise Refused(f"{user} is the only owner. Make someone else an owner first.")
    before = _access(user)
    _give(user, Role(role) if role and role != NO_ACCESS else None, lang)
    if (after := _access(user)) != before:
        Event.objects.create(actor=actor, action="account.role", reason=after)
    return f"{after}."


def _access(user: User) -> str:
    only = ", ".join(resolve(tag).name for tag in languages_of(user))
    return f"{user}: {ROLES[role_of(user) or NO_ACCESS].lower()}" + f" of {only} only" * bool(only)


@transaction.atomic
def set_password(user: User, password: str, *, actor: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    Event.objects.create(actor=actor, action="account.password", reason=str(user))


def _give(user: User, role: Role | None, languages: Sequence[str]) -> None:
    if languages and role != Role.REVIEWER:
        raise Refused("Only a reviewer can be limited to languages. Leave them out.", field="lang")
    user.is_active, user.is_superuser = role is not None, role == Role.OWNER
    user.save(update_fields=["is_active", "is_superuser"])
    names = [Role.REVIEWER, *(LIMIT + tag for tag in languages)] if role == Role.REVIEWER else []
    user.groups.set([Group.objects.get_or_create(name=name)[0] for name in names])
    vars(user).pop("_groups", None)
