"""An invented web behind one local proxy: the three browser engines, publishers and an exit service."""
