"""Every failure that a user can mend. The message names the cause and the next step."""


class OntokomError(Exception):
    exit_code = 70


class CheckError(OntokomError):
    """The data failed a check."""

    exit_code = 1


class InputError(OntokomError):
    """Bad usage, a bad setting or a bad file."""

    exit_code = 2


class StoreError(OntokomError):
    """The store is unreachable or refuses."""

    exit_code = 3


class MissingError(OntokomError):
    """A model, a data file or a program is missing."""

    exit_code = 4
