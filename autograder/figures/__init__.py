"""The lectures' figures, drawn from a student's code over the reference's band."""
