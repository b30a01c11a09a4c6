"""Play back a student's learner, by asking what it returns on ever more of one experience."""
