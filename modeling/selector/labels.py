"""Which posts count as emerging contexts, and which as prevalent ones, for training and validation."""

from modeling.data import Example, Post


def labelled_posts(example: Example) -> list[tuple[Post, bool]]:
    """People's marks if there are any, else early posts against prevalent ones (Akasaki et al. 2021)."""
    posts = example.bag.posts
    if example.marks:
        early = [(posts[index], mark) for index, mark in example.marks.items()]
    elif example.emerging is not None:
        early = [(post, example.emerging) for post in posts]
    else:
        early = [(post, True) for post in posts if example.distant or example.prevalent]
    return early + [(post, False) for post in example.prevalent]
