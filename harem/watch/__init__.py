"""Scheduled evaluation and its history. It adds no scoring of its own."""
