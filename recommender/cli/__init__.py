"""The `trendweave` command.

What only some commands need (spaCy, gensim, scikit-learn, Celery, Flask) is imported by those
commands, so that the others start quickly.
"""

from pathlib import Path
from typing import Any

import click
from platformdirs import user_data_path

from recommender.cli import (
    backups,
    data,
    doctor,
    evaluate,
    feedback,
    popularity,
    profiles,
    ranking,
    readers,
    services,
    settings,
    sources,
    weights,
)
from recommender.cli.installation import Installation
from recommender.cli.output import printable
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.logs import log_to_stderr


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # as in `export posts | head`; Click ends quietly
        except (TrendweaveError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands,
    commands=[
        *data.COMMANDS,
        *ranking.COMMANDS,
        feedback.feedback,
        *profiles.COMMANDS,
        *popularity.COMMANDS,
        evaluate.evaluate,
        *weights.COMMANDS,
        *services.COMMANDS,
        readers.readers,
        doctor.doctor,
        *backups.COMMANDS,
        *settings.COMMANDS,
        sources.sources,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--home",
    type=click.Path(file_okay=False, readable=False, path_type=Path),  # a worker may have no right to it
    envvar="TRENDWEAVE_HOME",
    show_envvar=True,
    default=user_data_path("trendweave"),
    show_default=True,
    help="The folder that holds everything this installation stores.",
)
@click.option(
    "--redis",
    "redis_url",
    metavar="URL",
    envvar="TRENDWEAVE_REDIS_URL",
    show_envvar=True,
    help="Hand the heavy work to workers through this Redis.",
)
@click.option(
    "--log-format",
    type=click.Choice(["text", "json"]),
    envvar="TRENDWEAVE_LOG_FORMAT",
    show_envvar=True,
    default="text",
    show_default=True,
    help="With json, each line of the log is an object, and `serve` logs requests too.",
)
@click.version_option(package_name="trendweave")
@click.pass_context
def main(context: click.Context, home: Path, redis_url: str | None, log_format: str) -> None:
    """A self-hosted, trend-aware news recommender. To see it at work: trendweave demo"""
    log_to_stderr(log_format == "json")
    context.obj = Installation(Home(home.expanduser()), redis_url, context.with_resource)
