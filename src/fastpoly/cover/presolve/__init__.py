"""What every verb does before it searches: reduce the model, refute it, or split it into components."""
