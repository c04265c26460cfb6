"""How the shipped policies are made. This is not part of the installed package."""
