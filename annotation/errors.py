class RefusalError(Exception):
    """A request that cannot be met. Pages, the API and commands all show its message as it is."""

    status = 400

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code


class ConflictError(RefusalError):
    """A sound request that the current state rules out."""

    status = 409
