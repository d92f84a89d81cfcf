"""One module per way of scoring how alike two sounds are."""
