"""k-means and fuzzy c-means, on tables and on pixels (lesson 10)."""
