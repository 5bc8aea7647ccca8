"""Runs saved answers against the checks: for a teacher's marks, and for a student's progress."""
