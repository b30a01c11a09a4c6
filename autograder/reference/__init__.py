"""What a right answer is, and what each known mistake would answer."""
