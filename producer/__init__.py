"""Plans askings and blocks, decides which jobs are due, and sends their ids."""
