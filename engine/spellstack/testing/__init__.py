"""Tests for cards and games: scenarios, and the conformance suite."""
