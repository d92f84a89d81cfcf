"""The study of whether augmentation helps pun detection."""
