"""The normal form in which names and posts are compared."""

import unicodedata

import regex

# Typographic variants that NFKC leaves apart, and invisible characters that split a word.
_VARIANTS = {
    **dict.fromkeys(map(ord, "‘’ʼ"), "'"),
    **dict.fromkeys(map(ord, "“”"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–−"), "-"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff")),
    # NFKC would spell these out as letters and so glue them to the name before them.
    **dict.fromkeys(map(ord, "™℠"), " "),
}
_GRAPHEME = regex.compile(r"\X")
_JOINING = regex.compile(r"[^\p{GCB=Other}]")  # may form one grapheme with a neighbour


def _fold_characters(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text.translate(_VARIANTS)).casefold()


def fold(text: str) -> str:
    """Remove differences of width, case, quotation style and spacing."""
    return " ".join(_fold_characters(text).split())


def folds_in_place(text: str, folded: str) -> bool:
    """Whether each character of `folded`, the folded `text`, surely came from the one at the same place, alone."""
    if text.isascii():
        return folded == text.lower()
    plain = text.translate(_VARIANTS)
    return len(text) == len(plain) == len(folded) and folded == plain.casefold() and not _JOINING.search(text)


def fold_with_origins(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Fold `text`, and give for each folded character the slice of `text` that it came from."""
    folded: list[str] = []
    origins: list[tuple[int, int]] = []
    for grapheme in _GRAPHEME.finditer(text):
        for character in _fold_characters(grapheme[0]):
            if character.isspace():
                if not folded or folded[-1] == " ":
                    continue
                character = " "
            folded.append(character)
            origins.append(grapheme.span())
    return "".join(folded), origins
