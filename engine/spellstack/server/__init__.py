"""The game server: tables, matchmaking, clocks, and the journal that lets games survive a restart.

Start at `table_manager.py` and `table.py`. Only the `grpc` package knows the transport.
"""
