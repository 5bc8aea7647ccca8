"""Brings a reader's notebook up to date, cell by cell."""
