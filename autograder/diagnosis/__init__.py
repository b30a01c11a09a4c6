"""From evidence to something a student can act on. Nothing here sets points."""
