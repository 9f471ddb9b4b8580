"""Records what the real schedulers and autoscalers do. See ../README.md."""
