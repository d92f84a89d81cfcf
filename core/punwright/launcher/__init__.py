"""Starting the stack's processes, keeping them alive and stopping them."""
