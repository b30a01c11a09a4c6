"""What `rlgrade` runs. Student, staff, batch and server never import one another."""
