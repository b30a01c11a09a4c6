"""Points, as a pure function of the evidence, the diagnosis and the course's settings."""
