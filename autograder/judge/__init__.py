"""One module for each kind of check. They gather evidence, and neither explain nor score."""
