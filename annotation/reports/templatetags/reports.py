from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.html import format_html

register = template.Library()


@register.filter
def linked(text: object, link: str) -> str:
    """The downloaded page has no links, so there the text stands alone."""
    text = intcomma(text) if isinstance(text, int) else text
    return format_html('<a href="{}">{}</a>', link, text) if link else format_html("{}", text)
