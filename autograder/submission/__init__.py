"""From an upload to the statements worth running. Nothing here runs them."""
