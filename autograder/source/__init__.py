"""Python source, read without running it: for uploads and for the course's own files alike."""
