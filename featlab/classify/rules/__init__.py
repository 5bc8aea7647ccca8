"""Classes and regions decided by logic and by if-then rules (lesson 12)."""
