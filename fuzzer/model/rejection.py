"""How the model says no."""


class Rejected(Exception):
    """The program would have undefined behaviour, might not end, or could give more than one result."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)
