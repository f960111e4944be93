import shutil
from pathlib import Path

import pytest
import spacy

from tests.services import mischief
from tests.services.traffic import Gate


@pytest.fixture
def gate(trendweave, tmp_path, monkeypatch):
    """The installation reads its texts with `mischief`, which spaCy finds as it would any plug-in."""
    (plugin := tmp_path / "plugins" / "mischief-1.dist-info").mkdir(parents=True)
    (plugin / "METADATA").write_text("Name: mischief\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[spacy_factories]\nmischief = mischief:mischief\n")
    shutil.copy(Path(mischief.__file__), plugin.parent)
    monkeypatch.setenv("PYTHONPATH", str(plugin.parent))
    monkeypatch.setenv("MISCHIEF_GATE", str(tmp_path / "gate"))
    (nlp := spacy.blank("en")).add_pipe("mischief")
    nlp.to_disk(tmp_path / "pipeline")
    trendweave.run("settings", "spacy_pipeline", tmp_path / "pipeline")
    return Gate(tmp_path / "gate")
