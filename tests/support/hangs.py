"""Times out a bot that says it hangs, at once, and no other bot however slow the machine is."""

from pathlib import Path

from spellstack_tools.runner import timeouts
from spellstack_tools.runner.command_supervisor import CommandSupervisor
from spellstack_tools.runner.python_supervisor import PythonSupervisor
from support import PATIENCE

LIMIT = 1000  # Seconds for one answer, to give as the timeout.
TIMED_OUT = f"gave no answer in {LIMIT} s"
SAY_HUNG = "open('hung-%d' % __import__('os').getpgrp(), 'w').close()"  # For a bot to run.
HANG = f"{SAY_HUNG}; time.sleep({LIMIT})"


def skip_hangs(monkeypatch, folder: Path):
    """For games that are hosted in this process, between bots that run in that folder."""

    def skip(bot):
        bot._host.manager.scheduler._time += LIMIT
        if isinstance(bot, PythonSupervisor):
            bot._status.since -= LIMIT

    def skipping(poll):
        def skip_and_poll(bot):
            if bot.process and (sign := folder / f"hung-{bot.process._watchdog.pid}").exists():
                sign.unlink()
                bot._host.call(lambda: skip(bot))
            poll(bot)

        return skip_and_poll

    for kind in (PythonSupervisor, CommandSupervisor):
        monkeypatch.setattr(kind, "poll", skipping(kind.poll))
    monkeypatch.setattr(timeouts, "EXIT_SECONDS", PATIENCE)  # To print its stack, or to exit.
