"""Spellstack's gRPC messages and services, and a fast codec for the busiest of them."""
