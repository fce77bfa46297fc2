"""What the package raises and warns of. The messages are the command line's."""


class Error(Exception):
    """Any failure of the library."""


class InputError(Error, ValueError):
    """Something that the caller can mend, as with the program's exit status 2."""


class RunError(Error, RuntimeError):
    """The machine, the disk or the GPU failed, as with exit status 1."""


class SprayWarning(UserWarning):
    """Something to know before trusting a result."""
