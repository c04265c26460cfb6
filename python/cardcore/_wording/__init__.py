"""Tables and errors in words."""
