"""Starts the `trendweave` command."""

import gc


def run() -> None:
    # Modules are never garbage, and searching them for it again and again costs a tenth of a short command.
    gc.disable()
    from recommender.cli import main

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    main(prog_name="trendweave")


if __name__ == "__main__":
    run()
