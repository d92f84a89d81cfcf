"""What people would use in Punwright's place. Each maker returns `run(items, batch_size)`."""
