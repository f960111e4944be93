"""An invented community, for seeing Trendweave at work with no data and no network."""

from recommender.demo.community import invent
from recommender.demo.world import read_world
from recommender.harvest import Harvest
from recommender.store import Store


def fill_with_demo(store: Store, now: int) -> None:
    world = read_world()
    posts, articles = invent(world, now)
    store.save(Harvest(posts=posts, articles=articles), now)
    store.settings.change({"d": 0.8}, "the demo")  # in so small a world, the day's big stories would lead every page
    for beat in world.beats:
        store.accounts.set_author(store.accounts.add(beat.reader, None, now), beat.reader)
    store.accounts.add("editor", None, now, is_administrator=True)
