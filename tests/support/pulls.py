"""Pull requests in the shapes of GitHub's two APIs."""

PULL = "https://github.com/acme/shop/pull/8"
WHEN = "2026-03-02T10:00:00Z"
COMMIT = "ab12cd3" + "0" * 33
LEAK = "The refund is sent twice when the gateway times out."


def rest_comment(number, body=LEAK, login="coderabbitai[bot]", **fields):
    return {
        "id": number,
        "pull_request_review_id": 70,
        "user": {"login": login, "type": "Bot" if login.endswith("[bot]") or login == "Copilot" else "User"},
        "author_association": "NONE",
        "body": body,
        "path": "src/pay.py",
        "line": 31,
        "original_line": 31,
        "original_commit_id": COMMIT,
        "created_at": WHEN,
        "html_url": f"{PULL}#discussion_r{number}",
        **fields,
    }


def rest_review(body, login="coderabbitai[bot]", number=70, **fields):
    return {
        "id": number,
        "user": rest_comment(0, login=login)["user"],
        "body": body,
        "state": "COMMENTED",
        "commit_id": COMMIT,
        "submitted_at": WHEN,
        "html_url": f"{PULL}#pullrequestreview-{number}",
        **fields,
    }


def post(anchor, body, login, **fields):
    """A GraphQL comment or review. Logins that start with a capital are people's."""
    is_person = login[0].isupper()
    return {
        "url": f"{PULL}#{anchor}",
        "body": body,
        "author": {"__typename": "User" if is_person else "Bot", "login": login},
        "authorAssociation": "MEMBER" if is_person else "NONE",
        **fields,
    }


def remark(number, body, login="coderabbitai", date=WHEN, **fields):
    """A comment on the pull request itself."""
    return post(f"issuecomment-{number}", body, login, **{"createdAt": date, "updatedAt": date, **fields})


def comment(number, body=LEAK, login="coderabbitai", review=70, date=WHEN, **fields):
    usual = {
        "createdAt": date,
        "updatedAt": date,
        "state": "SUBMITTED",
        "diffHunk": "@@ -29,2 +29,3 @@\n def refund(order):\n-    pass\n+    retry(send, order)",
        "originalCommit": {"oid": COMMIT},
        "pullRequestReview": {"url": f"{PULL}#pullrequestreview-{review}"},
    }
    return post(f"discussion_r{number}", body, login, **{**usual, **fields})


def review(number, body="", login="coderabbitai", state="COMMENTED", date=WHEN):
    fields = {"state": state, "submittedAt": date, "commit": {"oid": COMMIT}}
    return post(f"pullrequestreview-{number}", body, login, **fields)


def thread(*comments, **fields):
    return {
        "id": f"T{comments[0]['url'].rpartition('_r')[2]}",
        "path": "src/pay.py",
        "line": 31,
        "originalLine": 31,
        "diffSide": "RIGHT",
        "subjectType": "LINE",
        "isResolved": False,
        "isOutdated": False,
        "comments": {"nodes": list(comments)},
        **fields,
    }


def pull(*threads, reviews=(), comments=(), **fields):
    return {
        "number": 8,
        "title": "Retry refunds",
        "url": PULL,
        "state": "OPEN",
        "headRefName": "retry",
        "reviewThreads": {"nodes": list(threads)},
        "reviews": {"nodes": list(reviews)},
        "comments": {"nodes": list(comments)},
        **fields,
    }


def answer(*threads, **fields):
    """What `gh api graphql` prints for a pull request."""
    return {"data": {"repository": {"pullRequest": pull(*threads, **fields)}}}
