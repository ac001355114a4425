"""Signs that a post uses a homograph's name in a new sense."""

import torch
from torch import Tensor

from modeling.data import Bag
from modeling.emergence.wording import read_usage
from modeling.encoders import sentence_encoder


def new_sense_odds(bag: Bag) -> Tensor:
    """Log-odds to add for each post: it is unlike every earlier post, and it writes the name as a proper name."""
    usages = [read_usage(post.text, bag.names) for post in bag.posts]
    older = [read_usage(post.text, bag.names) for post in bag.earlier]
    encoder = sentence_encoder()
    vectors = encoder.encode([usage.masked for usage in usages])
    likeness = (vectors @ encoder.encode([usage.masked for usage in older]).T).amax(1)
    old_before = {usage.before for usage in older if usage.before.istitle()}
    old_after = {usage.after for usage in older if usage.after.istitle()}
    style = torch.tensor(
        [
            usage.quoted
            + usage.capitalised
            - 2.0 * usage.lower_case
            - (usage.before in old_before or usage.after in old_after)
            for usage in usages
        ]
    )
    return style + 4 * (0.5 - likeness)
