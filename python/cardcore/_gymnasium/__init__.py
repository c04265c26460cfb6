"""What the Gymnasium environments are made of."""
