"""What a student's own files import: the notebook, and the handout's pytest file."""
