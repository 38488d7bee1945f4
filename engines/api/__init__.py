"""What the engines that are asked through an API have in common."""
