"""A spaCy component that misbehaves on certain words, for the processes that a test starts."""

import os
import signal
import time
from pathlib import Path

from spacy.language import Language


@Language.component("mischief")
def mischief(doc):
    if "Poison" in doc.text:
        raise ValueError("poisoned")
    if "Venom" in doc.text:
        os.kill(os.getpid(), signal.SIGKILL)
    gate = Path(os.environ.get("MISCHIEF_GATE", ""))
    if "Wedge" in doc.text and gate.exists():
        (gate / str(os.getpid())).touch()
        while gate.exists():
            time.sleep(0.02)
    return doc
