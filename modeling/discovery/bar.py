"""How much evidence a name needs on one day, given the stream's volume and age."""

import math
from dataclasses import dataclass

from modeling.discovery import words as w
from modeling.discovery.independence import Support
from modeling.discovery.names import Form

# Ages, in days' worth of posts.
_SILENT, _SETTLED, _EARLY, _LONG_AFTER = 3, 14, 60, 75
# A name of ordinary words is new only if, at today's rate, the history would hold this many of its posts.
_SURPRISE = 60


def threshold_for(volume: float) -> int:
    """2 up to 1,000 posts a day, 3 at 2,000, and the 10 of Akasaki et al. (2021) at 64,000."""
    return max(2, round(volume ** (1 / 3) / 4))


@dataclass(frozen=True)
class Bar:
    threshold: int  # a burst has more independent posts than this
    volume: float  # posts on a usual day
    age: float  # the posts so far over `volume`, since a stream may begin with a trickle
    authors: int  # the most on one recent day
    chosen: bool  # a person set the threshold, and wants no names that merely come near it

    @property
    def open(self) -> bool:
        return self.age >= _SILENT

    @property
    def settled(self) -> bool:
        return self.age >= _SETTLED

    @property
    def early(self) -> bool:
        return self.age < _EARLY

    @property
    def least(self) -> int:
        """The posts of a rising name: three quarters of a burst."""
        return max(2, min(self.threshold, math.ceil(0.75 * (self.threshold + 1))))

    @property
    def allowance(self) -> float:
        """The most earlier posts that a new name may have had."""
        return 2 + min(self.age, 150) * threshold_for(self.volume) / 15

    @property
    def per_author(self) -> int:
        """Two, unless the stream has too few authors for a burst at that rate."""
        return max(2, math.ceil((self.threshold + 1) / self.authors))

    def admits(self, name: Form, support: Support) -> bool:
        posts = support.independent
        if posts < self.least or support.authors < min(2, self.authors):
            return False
        if not name.unfamiliar and posts * self.age < _SURPRISE:
            return False
        if name.phrase.new_sense:
            return posts > self.threshold
        # What the stream had from its start is older than the stream.
        if self.age >= _LONG_AFTER and 4 * name.phrase.early > posts:
            return False
        one_word = len(name.words) == 1 and not name.traits[0] & w.HASHTAG
        if one_word and name.traits[0] & w.FAMILIAR:
            return posts > 2 * self.threshold
        if posts > self.threshold or (posts > 2 and support.carried > self.threshold and name.certain):
            return True
        if self.chosen or not (self.settled and name.certain and name.phrase.earlier <= 2 * posts):
            return False
        # Most names with so few posts are known ones in passing, so a rising name needs one more sign.
        coined = any(trait & (w.UNSEEN | w.PROPER | w.NUMBER) for trait in name.traits)
        familiar = not name.unfamiliar and (self.early or one_word)
        return not familiar and (coined or support.introduced)
