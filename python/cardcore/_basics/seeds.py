"""What a seed may be."""

from typing import SupportsIndex

from numpy.random import Generator, SeedSequence

Seed = SupportsIndex | SeedSequence | Generator
