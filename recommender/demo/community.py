"""Plays out two weeks in the invented world: outlets publish, and members read and post."""

import random
import re
from dataclasses import dataclass

from recommender.demo.world import Beat, Report, Story, World
from recommender.records import Article, Post
from recommender.times import DAY, HOUR

DAYS = 14
MEMBERS_PER_BEAT = 12
ARTICLES_PER_DAY = 4.5  # on a beat; slow enough that no wording comes twice on one front page
SHARES_PER_ARTICLE = 0.15  # the chance that a follower of the beat shares a typical article
MEAN_DELAY = 4 * HOUR  # from publication to a share


@dataclass(frozen=True)
class _Member:
    handle: str
    interest: dict[str, float]
    """By beat, from 0 to 1."""
    chattiness: int


def invent(world: World, now: int, seed: int = 0) -> tuple[list[Post], list[Article]]:
    """The same community every time, dated up to `now`."""
    play = _Play(world, now, random.Random(seed))
    for beat in world.beats:
        play.cover(beat)
        play.chat_about(beat)
    for story in world.stories:
        play.break_story(story)
    return [p for p in play.posts if p.created_at < now], play.articles


class _Play:
    def __init__(self, world: World, now: int, chance: random.Random) -> None:
        self._world, self._now, self._chance = world, now, chance
        self._members = [self._member(beat, n) for beat in world.beats for n in range(MEMBERS_PER_BEAT)]
        self.posts: list[Post] = []
        self.articles: list[Article] = []

    def cover(self, beat: Beat) -> None:
        gap = DAY / ARTICLES_PER_DAY
        for number in range(int(DAYS * ARTICLES_PER_DAY)):
            names = self._names(beat)
            headline, summary = beat.coverage[number % len(beat.coverage)]
            outlet = self._chance.choice([beat.outlet] * 3 + self._world.general_outlets)
            at = self._now - int((number + self._chance.uniform(0.05, 1)) * gap)
            article = self._publish((headline.format(**names), summary.format(**names)), beat, outlet, at)
            subject = next(name for name in names.values() if name in article.text)
            appeal = SHARES_PER_ARTICLE * self._chance.lognormvariate(0, 0.6) * (1 + (outlet == beat.outlet))
            for member in self._members:
                if self._chance.random() < appeal * member.interest.get(beat.reader, 0):
                    self._share(member, article, subject, self._chance.choice(beat.hashtags))

    def chat_about(self, beat: Beat) -> None:
        for member in self._members:
            for _ in range(round(member.chattiness * member.interest.get(beat.reader, 0))):
                text = self._chance.choice(beat.chatter).format(**self._names(beat))
                self._post(member, self._now - self._chance.randrange(DAYS * DAY), text)

    def break_story(self, story: Story) -> None:
        (beat,) = (beat for beat in self._world.beats if beat.reader == story.reader)
        outlets = [*self._chance.sample(self._world.general_outlets, 2), beat.outlet]
        broke = self._now - story.hours_ago * HOUR
        for number, (report, outlet) in enumerate(zip(story.coverage, outlets, strict=False)):
            article = self._publish(report, beat, outlet, broke + number * HOUR)
            for member in self._members:
                keenness = story.reach * (1 + member.interest.get(story.reader, 0)) / (1 + number)
                # Sample readers have not seen the big stories yet, so their pages can show them.
                if member.handle not in member.interest and self._chance.random() < keenness:
                    self._share(member, article, story.name, story.hashtag)

    def _member(self, beat: Beat, number: int) -> _Member:
        second = self._chance.choice([other for other in self._world.beats if other is not beat])
        handle = f"{beat.hashtags[number % 2]}_{number}" if number else beat.reader
        return _Member(handle, {beat.reader: 1, second.reader: 0.3}, chattiness=8 if number else 60)

    def _names(self, beat: Beat) -> dict[str, str]:
        return {slot: self._chance.choice(names) for slot, names in beat.names.items()}

    def _publish(self, report: Report, beat: Beat, outlet: str, at: int) -> Article:
        title, summary = report
        url = f"https://{_slug(outlet)}.example/{len(self.articles)}/{_slug(title)}"
        self.articles.append(
            Article(url=url, title=title, summary=summary, source=outlet, topic=beat.hashtags[0], published_at=at)
        )
        return self.articles[-1]

    def _share(self, member: _Member, article: Article, subject: str, hashtag: str) -> None:
        remark = self._chance.choice(self._world.remarks).format(name=subject)
        tag = f" #{hashtag}" if self._chance.random() < 0.4 else ""
        at = (article.published_at or 0) + int(self._chance.expovariate(1 / MEAN_DELAY))
        self._post(member, at, f"{remark}{tag} {article.url}")

    def _post(self, member: _Member, at: int, text: str) -> None:
        self.posts.append(Post(id=str(len(self.posts)), author=member.handle, created_at=at, text=text))


def _slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))
