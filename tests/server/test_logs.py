import json
import logging
import os
import subprocess
import sys

from spellstack.server.logs import BackgroundLog
from support import PATIENCE


def test_lines_that_nobody_reads_are_dropped_and_counted():
    reading, writing = os.pipe()
    with open(reading) as lines, open(writing, "w"):  # noqa: PTH123
        log = BackgroundLog(writing, backlog=4)
        for _ in range(10):
            log.handle(logging.makeLogRecord({"msg": "x" * 2**21}))  # More than a pipe holds.
        *kept, note = (json.loads(next(lines)) for _ in range(5))
    assert {len(line["event"]) for line in kept} == {2**21}
    assert (note["event"], note["lines"]) == ("log lines dropped", 6)


def test_a_process_whose_log_is_not_read_still_works_and_exits():
    code = (
        "import logging; from spellstack.server import logs; logs.FLUSH_SECONDS = 0.1\n"
        "logs.log_to_stderr('info')\n"
        "for _ in range(5_000): logging.error('a line')"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as process:
        assert process.wait(PATIENCE) == 0
