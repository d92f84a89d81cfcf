"""What Punwright knows about single words."""
