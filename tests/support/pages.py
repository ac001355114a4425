"""Steps that browser tests take on a running instance."""


def sign_up(page, link, username):
    page.goto(link)
    for field, value in {"username": username, "password1": "tide pool 47", "password2": "tide pool 47"}.items():
        page.fill(f"[name={field}]", value)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page
