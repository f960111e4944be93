import pytest


def test_a_setting_is_kept(trendweave):
    trendweave.run("settings", "d", "0.25")
    assert trendweave.ask("settings", "d") == [{"name": "d", "value": 0.25}]


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("d", "1.5", "a number from 0 to 1"),
        ("d", "nan", "a number from 0 to 1"),
        ("k", "2.5", "a whole number"),
        ("weighting", "best", "one of auto, tf, tfidf"),
        ("language", "zz", "cannot load the language"),
        ("spacy_pipeline", "nowhere", "cannot load the pipeline"),
        ("interval_hours", "8000", "longer than the history"),
        ("colour", "red", "no setting 'colour'"),
    ],
)
def test_a_bad_value_is_refused_with_the_reason(trendweave, name, value, reason):
    before = trendweave.ask("settings")
    assert reason in trendweave.refusal("settings", name, value)
    assert trendweave.ask("settings") == before
