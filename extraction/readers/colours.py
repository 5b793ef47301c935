"""Whether text can be told from what is behind it."""

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
ALIKE = 12  # of 255, in each of red, green and blue


def from_hex(digits: str | None) -> Colour | None:
    """Read "RRGGBB", with or without a leading "#" or alpha. Anything else, such as "auto", gives None."""
    try:
        red, green, blue = bytes.fromhex((digits or "")[-6:])
    except ValueError:
        return None
    return red, green, blue


def blends_in(text: Colour | None, ground: Colour | None) -> bool:
    """False if either colour is unknown."""
    return bool(text and ground) and all(abs(a - b) <= ALIKE for a, b in zip(text or (), ground or (), strict=True))
