"""Counts instructions on CPUs that qemu emulates, where time means nothing."""
