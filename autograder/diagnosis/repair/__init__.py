"""Find small edits that make a student's own code pass. Nothing here knows any exercise."""
