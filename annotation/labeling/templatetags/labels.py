from django import template

from annotation.corpus.tree import Tree
from annotation.labeling.kinds import KINDS

register = template.Library()


@register.simple_tag
def label_text(kind: str, label: str, tree: Tree) -> str:
    return KINDS[kind].label_text(label, tree) if label else ""


@register.filter
def kind_name(kind: str) -> str:
    return str(KINDS[kind].name.label)


@register.filter
def type_label(name: str, tree: Tree) -> str:
    return tree.label(name)


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"
