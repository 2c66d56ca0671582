"""What the editor asks about a grid in progress."""
