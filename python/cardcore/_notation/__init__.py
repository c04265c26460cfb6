"""Cards, hands and moves as people write them."""
