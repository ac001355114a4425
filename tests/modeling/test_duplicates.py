from modeling.duplicates import group_duplicates


def test_reposts_and_near_duplicates_fold_and_different_facts_do_not():
    launch = "Fennick unveils the Tessik One, a folding phone that goes on sale across Europe this spring"
    texts = [
        launch,
        "Tessik One costs 499",
        f"RT @someone: {launch} https://example.com/x",
        "Tessik One costs 599",
        launch.upper() + "s!!",
        launch.replace("unveils", "cancels"),
    ]
    assert group_duplicates(texts) == [[0, 2, 4], [1], [3], [5]]


def test_posts_without_words_are_compared_as_they_are():
    assert group_duplicates(["🎉", "😢", "🎉"]) == [[0, 2], [1]]
