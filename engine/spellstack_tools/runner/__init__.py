"""Runs bots: starts their processes, seats them at tables, times them out and stops them.

A `MatchRunner` plays games between bots, each under a `BotSupervisor`. A Python bot's process runs
a `BotWorker`. `timeouts.py` says how a slow one is stopped.

This file imports nothing, because a bot's process imports it and must not load the engine.
"""
