"""Folding the partial and longer forms of a name into one."""

import re
from collections.abc import Iterable, Sequence

from modeling.discovery import words as w
from modeling.discovery.names import Form

MAX_ALIASES = 8
_MODEL_NUMBER = re.compile(r"\D{2}.*\b(?!20\d\d)\w*\d").match


def _holds(longer: Sequence[int], shorter: Sequence[int]) -> bool:
    return any(longer[start : start + len(shorter)] == shorter for start in range(len(longer) - len(shorter) + 1))


def _belongs(form: Form, group: list[Form]) -> bool:
    head = group[0]
    if any(_holds(member.words, form.words) for member in group):
        return True
    if not _holds(form.words, head.words):
        return False
    if len(head.words) == 1 and any(len(member.words) > 1 and not _holds(form.words, member.words) for member in group):
        return False  # a second person with the same surname
    # More words in front give a first name or a maker. More words behind make another product, unless most posts agree.
    return form.words[-len(head.words) :] == head.words or 2 * len(form.posts) > len(head.posts)


def fold_forms(forms: Iterable[Form]) -> list[list[Form]]:
    """Group one day's forms by entity. Each group starts with the whole form that is in most posts."""
    groups: list[list[Form]] = []
    for form in sorted(
        forms, key=lambda form: (-form.whole, -len(form.posts), -form.certain, -len(form.words), form.text)
    ):
        group = next((group for group in groups if _belongs(form, group)), None)
        if group:
            group.append(form)
        elif form.whole:
            groups.append([form])
    return groups


def _is_short_form(form: Form, name: Form) -> bool:
    """Whether later posts may well use this part of `name` alone: a rare surname, a model, a title or a subtitle."""
    size = len(form.words)
    if form.words == name.words[:size]:
        return bool(name.traits[size] & w.COLON) and size > 1
    if form.words != name.words[-size:]:
        return False
    if size == 1:
        return form.unfamiliar and len(name.words) <= 3
    model = _MODEL_NUMBER(form.text) and (size > 2 or not form.traits[0] & w.FAMILIAR or form.traits[0] & w.SHOUTED)
    return bool(name.traits[-size - 1] & (w.COLON | w.DETERMINER) or model)


def best_first(group: list[Form]) -> list[Form]:
    """The fullest usual form, then those of the others that would not match the posts of something else."""
    head = group[0]

    def usual(form: Form) -> bool:
        full_name = len(head.words) == 1 and len(form.words) == 2 and form.words[1:] == head.words
        doubtful = not form.certain or form.traits[0] & w.DETERMINER
        share = 0.9 if doubtful else 0.25 if full_name else 0.6
        return form.whole and len(form.posts) >= share * len(head.posts)

    name = max(filter(usual, group), key=lambda form: len(form.words))

    def useful(form: Form) -> bool:
        longer = [other for other in group if other is not form and other.whole and _holds(other.words, form.words)]
        own_posts = form.posts.difference(*(other.posts for other in longer))
        safe = form.phrase.earlier <= 2 * (name.phrase.earlier + len(own_posts)) + 2
        used = bool(form.whole and own_posts) or any(_is_short_form(form, other) for other in longer)
        return safe and used and (form.certain or any(trait & w.COLON for trait in form.traits))

    aliases = sorted((form for form in group if form is not name and useful(form)), key=lambda form: not form.whole)
    return [name, *aliases[:MAX_ALIASES]]
