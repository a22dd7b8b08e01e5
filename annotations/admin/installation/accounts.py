"""Accounts, passwords, API tokens and the audit log."""

from typing import cast

from django import forms as fields
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotations.actions.installation import accounts, tokens
from annotations.admin import forms, paging
from annotations.admin.installation.signing_in import NewAccount
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.accounts import NO_ACCESS, ROLES, Access
from annotations.models import Event
from annotations.models.roles import Role, languages_of, may, role_of
from annotations.models.tokens import Token


class Change(Access):
    user = fields.ModelChoiceField(User.objects.all(), widget=fields.HiddenInput)


@page("team/", "team", see=Role.OWNER, link=Link("Team", "badge", "Setup", 85))
def team(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with forms.asking(request, Change, "Team", "Save") as data:
            return back(request, accounts.set_role(actor=actor(request), **data))
    found = paging.newest(request, User.objects.prefetch_related("groups"))
    rows = [(user, role_of(user) or NO_ACCESS, languages_of(user)) for user in found.rows]
    return render(request, "dashboard/team.html", "Team", page=found, rows=rows, roles=ROLES)


class Colleague(NewAccount):
    role = fields.ChoiceField(choices=Role.choices)
    lang = Access.base_fields["lang"]


@page("team/new/", "new-account", see=Role.OWNER)
def new_account(request: HttpRequest) -> HttpResponse:
    with forms.asking(request, Colleague, "Add an account", "Add") as data:
        name, password, role = data["username"], data["password1"], Role(data["role"])
        accounts.create(name, password, role, actor=actor(request), lang=data["lang"])
        return redirect("admin:team")


def _password(request: HttpRequest, user: User, form: type[SetPasswordForm]) -> HttpResponse:
    class Plain(form):  # type: ignore[valid-type,misc]
        def __init__(self, **arguments: object) -> None:
            super().__init__(user, **arguments)
            self.fields["new_password1"].help_text = NewAccount.ADVICE
            self.fields["new_password2"].help_text = ""

    with forms.asking(request, Plain, f"A new password for {user}", "Save") as data:
        accounts.set_password(user, data["new_password1"], actor=actor(request))
        update_session_auth_hash(request, user)
        messages.success(request, f"The password of {user} is changed.")
        return redirect("admin:account" if user == request.user else "admin:team")


@page("team/<int:pk>/password/", "reset-password", see=Role.OWNER)
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    return _password(request, user, PasswordChangeForm if user == request.user else SetPasswordForm)


@page("account/password/", "password", change=Role.READ_ONLY, limited=True)
def password(request: HttpRequest) -> HttpResponse:
    return _password(request, cast(User, request.user), PasswordChangeForm)


class NewToken(forms.Form):
    name = forms.text("Name", required=True)


class Revocation(forms.Form):
    revoke = forms.whole("Token", required=True)


@page(
    "account/",
    "account",
    change=Role.READ_ONLY,
    limited=True,
    link=Link("Account and API", "key", "Setup", 95),
)
def account(request: HttpRequest) -> HttpResponse:
    user, secret = cast(User, request.user), ""
    theirs = Token.objects.all() if may(user, Role.OWNER) else Token.objects.filter(user=user)
    if "revoke" in request.POST:
        token = get_object_or_404(theirs, pk=forms.cleaned(Revocation(request.POST))["revoke"])
        tokens.revoke(token, actor=actor(request))
        return back(request, "The token no longer works.")
    if request.method == "POST":
        with forms.asking(request, NewToken, "A new token", "Make it") as data:
            secret = tokens.issue(user, actor=actor(request), **data)
    found = paging.newest(request, theirs.select_related("user"))
    return render(request, "dashboard/account.html", "Account and API", page=found, secret=secret)


@page("log/", "log", link=Link("Audit log", "history", "Setup", 90))
def log(request: HttpRequest) -> HttpResponse:
    events = Event.objects.prefetch_related("campaign")
    for name in ("campaign", "worker", "assignment"):
        if pk := paging.number(request, name):
            events = events.filter(**{name: pk})
    if author := request.GET.get("by", "").strip():
        events = events.filter(actor=author)
        if author != "system":  # SQLite uses a partial index only if its condition is spelt out
            events = events.exclude(actor="system")
    authors = [*User.objects.order_by("username").values_list("username", flat=True)]
    return render(
        request,
        "dashboard/log.html",
        "Audit log",
        page=paging.newest(request, events),
        authors=[*authors, *accounts.RESERVED],
    )
