import re
from pathlib import Path

import click
import pytest

from recommender.cli import main
from recommender.ranking.signals import SIGNALS
from recommender.settings import SETTINGS, Settings
from recommender.web import create_app
from recommender.web.site import Site

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group, path=()):
    for name, command in group.commands.items():
        yield " ".join([*path, name]), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def test_every_command_and_option_is_documented():
    manual = (ROOT / "docs/commands.md").read_text()
    assert [name for name, _ in commands(main) if not re.search(rf"`{name}\b", manual)] == []
    parameters = [*main.params, *(parameter for _, command in commands(main) for parameter in command.params)]
    flags = {flag for parameter in parameters for flag in parameter.opts if flag.startswith("--")}
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_is_documented_with_its_default(name):
    default = getattr(Settings(), name)
    shown = ",".join(default) if isinstance(default, tuple) else str(default)
    assert f"| `{name}` | {shown and f'`{shown}` '}|" in (ROOT / "docs/settings.md").read_text()


@pytest.mark.parametrize("document", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_examples_run(document):
    text = document.read_text()
    assert [path for path in re.findall(r"\]\(([\w/.-]+)", text) if not (document.parent / path).exists()] == []
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})


def test_every_signal_is_documented():
    manual = (ROOT / "docs/ranking.md").read_text()
    assert [name for name, signal in SIGNALS.items() if f"| `{name}` | {signal.side} |" not in manual] == []


def test_every_api_route_is_documented(trendweave):
    manual, app = (ROOT / "docs/api.md").read_text(), create_app(Site(trendweave.home))
    paths = app.test_client().get("/api/v1/openapi.json").json["paths"]
    routes = [f"{verb.upper()} {path.removeprefix('/api/v1')}" for path, verbs in paths.items() for verb in verbs]
    assert len(routes) > 10
    assert [route for route in routes if not re.search(rf"`{route}[`?]", manual)] == []
