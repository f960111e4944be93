"""python -m benchmarks POSTS ARTICLES"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import batch, commands, forecasts, pages, pipeline, scale, serving, sources, workers
from benchmarks.bench import Bench

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        sources.stream,  # first, because a child's peak memory starts from this process's
        pipeline.first_refresh,
        pipeline.later_refreshes,
        serving.api_feed,
        serving.while_refreshing,
        batch.batch,
        commands.commands,
        workers.workers,
        pages.pages,
        forecasts.forecasts,
        sources.feeds,
        scale.scale,
    )
}
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("posts", type=_FILE)
@click.argument("articles", type=_FILE)
@click.option("--counted", type=_FILE, help="Articles with `shares`, for the forecaster.")
@click.option("--ner", default="en_core_web_sm", show_default=True, help="A spaCy pipeline's name or folder.")
@click.option("--only", type=click.Choice(list(BENCHMARKS)), multiple=True)
def main(posts: Path, articles: Path, counted: Path | None, ner: str, only: tuple[str, ...]) -> None:
    """Run the benchmarks on these records, and print a Markdown table. Needs Linux and redis-server."""
    click.echo("| Work | Result | Measured |\n| --- | --- | --- |")
    with TemporaryDirectory() as scratch:
        bench = Bench(posts, articles, counted, ner, Path(scratch))
        for name in only or BENCHMARKS:
            for result in BENCHMARKS[name](bench):
                click.echo(f"| {' | '.join(result)} |")


if __name__ == "__main__":
    main()
