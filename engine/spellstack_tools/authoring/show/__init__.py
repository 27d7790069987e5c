"""Finds cards and lays them out for a reader: the work of `cards show`."""
