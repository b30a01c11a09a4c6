REASONS: list[tuple[str, str]] = []
