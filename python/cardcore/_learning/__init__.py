"""Learned policies: the class, its file, and training."""
