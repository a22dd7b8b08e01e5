"""For people's text, on workers' pages and the dashboard alike. It is loaded by the settings."""

from django import template

from annotations.lib import text

register = template.Library()


@register.filter
def direction(shown: object) -> str:
    return text.direction(str(shown))


@register.filter
def directed(lines: str) -> str:
    """For the owner's own instructions and consent, each line of which finds its direction."""
    return "\n".join(map(text.lead, lines.split("\n")))
