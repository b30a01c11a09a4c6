"""The part that runs the solutions. A handout has none of it."""
