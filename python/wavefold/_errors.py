"""The package's exceptions."""


class Error(RuntimeError):
    """A failure in libwavefold. `status` is its name in C, such as "WF_ERROR_NO_DEVICE"."""

    def __init__(self, message: str, status: str = "WF_ERROR_UNSUPPORTED") -> None:
        super().__init__(message)
        self.status = status


class ArgumentError(Error, ValueError):
    pass


class BadIndexError(ArgumentError, IndexError):
    pass


class OutOfMemoryError(Error, MemoryError):
    pass
