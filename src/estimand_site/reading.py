"""How long a page takes to read."""

import turbohtml

WORDS_PER_MINUTE = 160  # slower than for a novel


def reading_minutes(html: str) -> int:
    """Count the words and code that show before anything is unfolded."""
    shown = turbohtml.parse_fragment(html).remove("svg, math, .question-hint, details")
    return max(1, round(len(shown.text.split()) / WORDS_PER_MINUTE))
