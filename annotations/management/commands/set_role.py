from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from annotations.actions.installation import accounts
from annotations.forms.accounts import Access
from annotations.lib.errors import Refused
from annotations.management import flags
from annotations.management.base import ACTOR, FormCommand


class Command(FormCommand):
    form = Access

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="the account")
        flags.add(parser, Access.base_fields, ["role"])

    def handle(self, **options: Any) -> None:
        if not (user := User.objects.filter(username=options["user"]).first()):
            raise Refused(f"There is no account named {options['user']}. Add it under Team.")
        self.say(accounts.set_role(user, actor=ACTOR, **self.values(options)))
