"""The first account, signing in and signing out."""

from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from annotations.actions.installation import accounts
from annotations.admin.site import notice, page, render, site
from annotations.models.roles import Role


class SignIn(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an account.",
    }


class NewAccount(BaseUserCreationForm):
    ADVICE = "At least 10 characters, and not a common one."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "The audit log shows it beside each decision."
        self.fields["password1"].help_text = self.ADVICE
        self.fields["password2"].help_text = ""


@page("login/", "login", see=None, change=None)
def login(request: HttpRequest) -> HttpResponseBase:
    context = {"title": "Sign in", "submit": "Sign in", "no_accounts": not User.objects.exists()}
    return LoginView.as_view(
        template_name="dashboard/sign_in.html",
        authentication_form=SignIn,
        next_page="admin:index",
        extra_context=context,
        redirect_authenticated_user=site.has_permission(request),
    )(request)


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    text = f"Too many wrong passwords came from this address. Try again in {minutes} minutes."
    return notice(request, "Please wait", text, 429)


@page("logout/", "logout", change=Role.READ_ONLY, limited=True)
def logout(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        auth.logout(request)
    return redirect("admin:index")


@page("welcome/", "welcome", see=None, change=None)
def welcome(request: HttpRequest) -> HttpResponse:
    if not accounts.opens_first_link(request.GET.get("key", "")):
        text = (
            "It works once, and for a day. If there is an account, sign in. "
            "If not, start the server again for a new link."
        )
        return notice(request, "This link no longer works", text, 403)
    form = NewAccount(request.POST if request.method == "POST" else None)
    if form.is_valid():
        name, password = form.cleaned_data["username"], form.cleaned_data["password1"]
        user = accounts.create(name, password, Role.OWNER, actor=name)
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("admin:index")
    title = "Create the first account"
    return render(request, "dashboard/sign_in.html", title, form=form, submit="Create account")
