"""Posts as words. Each word is one integer, its hash above its traits, so that a day is one array."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import blake2b

from sudachipy import Dictionary, SplitMode

from modeling.discovery import lexicon
from modeling.emergence.wording import commonness
from modeling.text import fold

TRAIT_BITS = 25
(
    BREAK,  # no name spans it: punctuation, a link, a handle, a ticker
    OPENER,  # a capital after it may only begin a sentence
    QUOTE,
    COLON,
    FUNCTION,
    CONNECTOR,
    DETERMINER,
    CAPITAL,
    LOWER,
    SHOUTED,
    PROPER,  # a name by its spelling alone, or by the Japanese dictionary
    JAPANESE,
    NUMBER,
    HASHTAG,
    RARE,
    UNSEEN,
    FAMILIAR,
    POSSESSIVE,
    PLACE,
    TICKER,
    OUTSIDE,  # stands beside names, never at their edge: a role, "Chinese-made"
    PEOPLE,
    HEADLINE,
    PRESENTS,
    VERB,
) = (1 << bit for bit in range(25))
END = BREAK | OPENER

_MAX_CHARACTERS = 600
_MAX_WORD = 40
_RARE_BELOW, _FAMILIAR_FROM = 2.5, 3.6
_JAPANESE = "々-〇ぁ-ゖァ-ヺー-ヾ㐀-鿿豈-﫿ｦ-ﾟ"
_LETTER = rf"[^\W{_JAPANESE}]"
# Each piece keeps the space before it, so that joining pieces gives a name as it was written.
_PIECES = re.compile(
    rf"\s*(?:https?:\S*|www\.\S+|&\w+;|[$@＠]{_LETTER}[\w.]*|['’][sS]\b|(?:Rep|Sen|Gov|Mrs?|Ms|Dr|Gen|Lt|Sgt|Col|St)\.|"
    rf"(?:[A-Z]\.){{2,}}|[A-Z]/[A-Z]\b|[#＃]?{_LETTER}+(?:(?:[-.&]|,(?=\d{{3}})|:(?=\d\d)|['’](?![sS]\b)){_LETTER}+)*\+*|"
    rf"[#＃][\wー]+|[{_JAPANESE}]+|\S)"
)
_IS_JAPANESE = re.compile(rf"\s*[{_JAPANESE}]").match
is_katakana = re.compile(r"[ァ-ヾ]{2,}").fullmatch
_NUMBER = re.compile(r"\d+(?:\.\d+)*").fullmatch
_AMOUNT = re.compile(
    r"[\d.,:/-]+(?:[mb]|k(?<!^\dk)|bn|mn|am|pm|st|nd|rd|th|s|x|gb|tb|mph|km|ft)?|.*\.(?:com|org|net|co|ly)"
).fullmatch
_COINED_VERB = re.compile(r"\w{3}(?:i[sz]e[sd]|i[sz]ing|ifie[sd]|ingly)$").search
_JOINTS = re.compile(r"[-.&']")
_MARKS = {":": OPENER | COLON, ",": BREAK, "'s": BREAK | POSSESSIVE} | dict.fromkeys("'\"「」『』", BREAK | QUOTE)
_CLASSES = (
    (lexicon.FUNCTION_WORDS, FUNCTION),
    (lexicon.CONNECTORS, CONNECTOR),
    (lexicon.DETERMINERS, DETERMINER),
    (lexicon.ROLES, OUTSIDE),
    (lexicon.HEADLINE_WORDS, HEADLINE),
    (lexicon.PRESENTING, PRESENTS),
)

_dictionary = cache(Dictionary)

Splitter = Callable[[str], tuple[list[str], list[int]]]


def _code(word: str, traits: int) -> int:
    for members, trait in _CLASSES:
        if word in members:
            traits |= trait
    digest = blake2b(word.encode(errors="replace"), digest_size=5).digest()
    return int.from_bytes(digest) >> 1 << TRAIT_BITS | traits


def key_of(written: str) -> int:
    return _spaced_word(written) >> TRAIT_BITS


def _rarity(word: str, language: str) -> int:
    parts = [part for part in _JOINTS.split(word) if not part.isdigit()]
    zipf = max(commonness(word, language), min((commonness(part, language) for part in parts if part), default=7))
    return RARE * (zipf < _RARE_BELOW) | UNSEEN * (zipf == 0) | FAMILIAR * (zipf >= _FAMILIAR_FROM)


def _is_modifier(written: str) -> bool:
    first, *others = written.split("-")
    return bool(others) and (
        first.lower() in lexicon.MODIFYING_PREFIXES
        or (others[-1].islower() and len(others[-1]) > 2 and commonness(others[-1], "en") > 3.5)
    )


def _is_verb(word: str) -> bool:
    """Whether it looks like an inflected verb or an adverb. Many plural nouns do too."""
    stem = re.sub(r"(?:e?s|ed|ing)$", "", word)
    inflected = stem != word and min(commonness(stem + ending, "en") for ending in ("ed", "ing")) > 2.5
    return (
        inflected or bool(_COINED_VERB(word)) or (word.endswith(("ed", "ing", "ly")) and commonness(word, "en") > 3.5)
    )


@lru_cache(maxsize=2**19)
def _spaced_word(piece: str) -> int:
    written = piece.strip()
    bare = written.lstrip("#＃")
    word = fold(bare)
    if word in lexicon.CONNECTORS and not word.isalpha():
        return _code(word, FUNCTION)
    if _NUMBER(word):
        return _code(word, NUMBER if bare == written else BREAK)
    if not word[:1].isalnum() or _AMOUNT(word) or len(word) > _MAX_WORD or word.startswith(("http:", "https:", "www.")):
        return _code(word, _MARKS.get(word, END) | TICKER * (word[:1] == "$" and word[1:2].isalpha()))
    traits = _rarity(word, "en") | HASHTAG * (bare != written) | VERB * _is_verb(word)
    traits |= CAPITAL * bare[0].isupper() | LOWER * bare.islower() | SHOUTED * (bare.isupper() and len(bare) > 1)
    if _is_modifier(bare):
        traits |= OUTSIDE
    elif any(map(str.isdigit, bare)) or (not bare.isupper() and any(map(str.isupper, bare[1:])) and "-" not in bare):
        traits = traits & ~(LOWER | FAMILIAR) | PROPER
    if word.endswith(lexicon.PEOPLE_ENDINGS) and len(word) > 5 and not traits & RARE:
        traits |= PEOPLE
    return _code(word, traits)


@lru_cache(maxsize=2**18)
def _japanese_word(surface: str, part: str, kind: str, detail: str, unknown: bool) -> int:
    word = fold(surface)
    if part not in ("名詞", "接頭辞", "接尾辞") or kind == "数詞":
        return _code(word, JAPANESE | FUNCTION)
    if unknown and len(word) > 2:
        return _code(word, JAPANESE | PROPER | _rarity(word, "ja"))
    if kind == "固有名詞":
        # The dictionary's places are known, and so is a surname or a first name by itself.
        known = detail == "地名" or (detail == "人名" and not is_katakana(word)) or commonness(word, "ja") >= 3
        return _code(word, JAPANESE | PROPER | PLACE * (detail == "地名") | FAMILIAR * known)
    # Loanwords are as likely to be part of a name as not, like the words of a Title Case headline.
    return _code(word, JAPANESE | (0 if is_katakana(word) else LOWER))


def _split_spaced(text: str) -> tuple[list[str], list[int]]:
    pieces = _PIECES.findall(text[:_MAX_CHARACTERS])
    return pieces, list(map(_spaced_word, pieces))


def splitter(language: str) -> Splitter:
    """A function from a post to its pieces as written, and their codes. It must stay in one thread."""
    if language != "ja":
        return _split_spaced
    tokenize = _dictionary().tokenizer(mode=SplitMode.C).tokenize

    def split(text: str) -> tuple[list[str], list[int]]:
        pieces: list[str] = []
        codes: list[int] = []
        for piece, code in zip(*_split_spaced(text), strict=True):
            if piece[0].isspace() and (_IS_JAPANESE(piece) or (codes and codes[-1] & JAPANESE)):
                # In Japanese a space separates clauses.
                pieces.append("")
                codes.append(BREAK)
            if not _IS_JAPANESE(piece):
                pieces.append(piece)
                codes.append(code)
                continue
            for word in tokenize(piece.strip()):
                pieces.append(word.surface())
                codes.append(_japanese_word(pieces[-1], *word.part_of_speech()[:3], word.is_oov()))
        return pieces, codes

    return split
