"""Answers as TREC files, for trec_eval and its kin: in a folder for each pool, `qrels` and a run for each contender."""

import re
from pathlib import Path
from urllib.parse import quote

import numpy as np

from profiles.arrays import Ints
from recommender.evaluation.contenders import NO_ARTICLE, Contender
from recommender.evaluation.rounds import Round
from recommender.times import iso


class TrecWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._begun: set[Path] = set()

    def add(self, round_: Round, answers: dict[Contender, Ints]) -> None:
        folder = self._folder / round_.pool_name
        questions = [f"{iso(round_.at)}/{key % 2**64:016x}" for key in round_.user_keys.tolist()]
        documents = [quote(article.url, safe="%/:?&=#@+,;") for article in round_.pool.articles]
        relevant = np.argwhere(round_.relevant).tolist()
        self._write(folder / "qrels", [f"{questions[number]} 0 {documents[place]} 1\n" for number, place in relevant])
        for contender, own in answers.items():
            tag = re.sub(r"[^\w.=-]+", "_", f"{contender.sweep or ''} {contender.name}".strip())
            # These tools order by score and break ties in their own way, so the score is made from the rank.
            lines = [
                f"{question} Q0 {documents[place]} {rank} {len(answer) + 1 - rank} {tag}\n"
                for question, answer in zip(questions, own.tolist(), strict=True)
                for rank, place in enumerate(answer, 1)
                if place != NO_ARTICLE
            ]
            self._write(folder / f"{tag}.run", lines)

    def _write(self, path: Path, lines: list[str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if path in self._begun else "w", encoding="utf-8") as file:
            file.writelines(lines)
        self._begun.add(path)
