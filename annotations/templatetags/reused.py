"""Parts of a worker page that come out alike for many workers, and so are rendered once."""

from collections.abc import Hashable
from typing import Any

from django import template
from django.template.base import NodeList, Parser, Token
from django.utils.translation import get_language

from annotations.reports.installation import page_texts

MOST = 2000
register = template.Library()
_rendered: dict[Hashable, str] = {}


class Reused(template.Node):
    def __init__(self, nodelist: NodeList, varies: list[Any]) -> None:
        self.nodelist, self.varies = nodelist, varies

    def render(self, context: template.Context) -> str:
        key = (
            self,
            get_language(),
            page_texts.version(),
            *(v.resolve(context) for v in self.varies),
        )
        if (text := _rendered.get(key)) is None:
            if len(_rendered) >= MOST:
                _rendered.clear()
            text = _rendered[key] = self.nodelist.render(context)
        return text


@register.tag
def reuse(parser: Parser, token: Token) -> Reused:
    """`{% reuse a b %}…{% endreuse %}`, naming all that the part depends on but the language.

    Django's `cache` tag takes longer than these parts do.
    """
    nodelist = parser.parse(["endreuse"])
    parser.delete_first_token()
    return Reused(nodelist, [parser.compile_filter(each) for each in token.split_contents()[1:]])
