// Kueue in front of each scheduler that can place its jobs' pods.
