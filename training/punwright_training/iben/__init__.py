"""Training IBEN, and its ablation. TensorFlow and torch never share a process."""
