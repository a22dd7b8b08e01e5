from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """Opens the API as its user, with whatever role that user has at the time."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)  # the secret itself is never stored
    hint = models.CharField(max_length=12)  # how the secret starts
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    used_from = models.CharField(max_length=16, blank=True)  # a keyed hash of the address

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_token_a_name")]

    def __str__(self) -> str:
        return self.name


class WrongToken(models.Model):
    """A recent failure to authenticate, kept where every web process can count it."""

    address = models.CharField(max_length=16, db_index=True)  # a keyed hash
    time = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Wrong token {self.pk}"
