"""Expected failures. Each message names the thing, the cause and the next step; none needs a traceback."""


class Doc2DialError(Exception):
    """Base of every expected failure."""


class UnreadableFileError(Doc2DialError):
    """A file is empty, damaged, encrypted or of an unknown kind. Whoever reports it adds the file's name."""


class NoTextError(UnreadableFileError):
    """A file holds nothing to read."""


class LimitError(Doc2DialError):
    """An input is past a stated limit."""


class InputError(Doc2DialError):
    """A question, setting, schema or label file is malformed."""


class ModelError(Doc2DialError):
    """A model cannot be fetched or loaded."""


class LibraryError(Doc2DialError):
    """The library cannot be opened or changed as asked."""


class NotFoundError(Doc2DialError):
    """No such thing, or none that this viewer may see."""


class AccessError(Doc2DialError):
    """The viewer may not do this."""


class ConflictError(Doc2DialError):
    """Someone else changed the same thing after it was read."""
