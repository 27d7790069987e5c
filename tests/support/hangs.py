"""Times out a bot that says it hangs, at once, and no other bot however slow the machine is."""

from pathlib import Path

from spellstack.server.scheduler import Scheduler
from spellstack_tools.runner import timeouts
from spellstack_tools.runner.supervisor import PythonSupervisor
from support import PATIENCE

LIMIT = 1000  # Seconds for one answer, to give as the timeout.
TIMED_OUT = f"gave no answer in {LIMIT} s"
SAY_HUNG = "open('hung', 'w').close()"  # For a bot to run.
HANG = f"{SAY_HUNG}; time.sleep({LIMIT})"


def skip_hangs(monkeypatch, folder: Path):
    """For games that are hosted in this process, between bots that run in that folder."""
    now, receive = Scheduler.now, PythonSupervisor.receive

    def has_hung():
        if found := (folder / "hung").exists():
            (folder / "hung").unlink()
        return found

    def server_time(scheduler):
        scheduler._time += LIMIT * has_hung()
        return now(scheduler)

    def local_answer(bot, seconds):
        if seconds <= max(timeouts.LOAD_SECONDS, PATIENCE):  # It is not a wait for an answer.
            return receive(bot, seconds)
        while not ((message := receive(bot, 0.02)) or bot.failure or has_hung()):
            pass
        return message

    monkeypatch.setattr(Scheduler, "now", server_time)
    monkeypatch.setattr(PythonSupervisor, "receive", local_answer)
    monkeypatch.setattr(timeouts, "EXIT_SECONDS", PATIENCE)  # To print its stack, or to exit.
