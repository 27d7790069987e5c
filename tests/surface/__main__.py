"""Rewrites the snapshots. `make generate` runs it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from surface import flags, outputs, python, words, write_snapshot

write_snapshot("python", python.surface())
write_snapshot("flags", flags.surface())
write_snapshot("words", words.surface())
with TemporaryDirectory() as folder:
    outputs.write_inputs(Path(folder))
    write_snapshot("outputs", {case: outputs.keys(case, Path(folder)) for case in outputs.CASES})
