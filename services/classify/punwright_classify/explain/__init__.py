"""What a located pun plays on: its kind, its target and its two senses."""
