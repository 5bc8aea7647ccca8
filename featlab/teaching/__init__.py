"""Course folders and their upgrades, hand-outs, marking and the web edition."""
