import shutil

import pytest

from tests.harness import article
from tests.web.visitors import Paper

TELESCOPE, STRIKE, WHEAT, VACCINE, FINAL = HEADLINES = [
    "Telescope finds water on a distant comet",
    "Dockers strike over pay in Port Alder",
    "Wheat harvest falls after a dry spring",
    "Malaria vaccine passes its last trial",
    "Late goal settles the cup final",
]


@pytest.fixture
def paper(trendweave):
    """Five unrelated stories, each from an outlet of its own, the first of them the newest."""
    paper = Paper(trendweave)
    articles = [
        article("", title, hours_ago=4 * number + 1, url=f"https://outlet{number}.example/story")
        for number, title in enumerate(HEADLINES)
    ]
    paper.publish(articles)
    return paper


@pytest.fixture
def ada(paper):
    return paper.reader("ada")


@pytest.fixture
def town(trendweave, community):
    """The demo's community, in a copy that a test may change."""
    shutil.copytree(community.home.path, trendweave.home.path)
    return Paper(trendweave)
