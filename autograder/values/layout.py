"""Lay out Python literals to fit a report."""

WIDTH = 72


def indent(text: str, by: int) -> str:
    return text.replace("\n", "\n" + " " * by)


def sequence(opening: str, items: list[str], closing: str, room: int = WIDTH - 16) -> str:
    """As many items to a line as fit."""
    lines = [""]
    for item in items:
        if lines[-1] and (len(lines[-1]) + len(item) > room or "\n" in lines[-1] + item):
            lines.append("")
        lines[-1] += f"{item}, "
    body = "\n".join(line.rstrip() for line in lines).removesuffix(",")
    return opening + indent(body, len(opening)) + closing
