"""Stand-in engines and publishers on loopback, and the invented studies that run on them."""
