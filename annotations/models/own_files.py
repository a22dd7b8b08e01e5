from django.db import models


class OwnFile(models.Model):
    """A preset, language test or translation of an installation whose machines share no disk."""

    name = models.CharField(max_length=200, unique=True)  # such as languages/hi.toml
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.name
