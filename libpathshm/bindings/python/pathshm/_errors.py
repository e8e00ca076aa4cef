"""An exception for each negative pathshm_status, and for PATHSHM_BEHIND."""


class Error(Exception):
    """The base of the library's errors. An outcome such as "unreachable" is not one."""


class BadArgumentError(Error, ValueError):
    """An argument makes no sense here, or the cache is closed."""


class BadNodeError(Error, ValueError):
    """The node is off the map or unknown, or is a wall that can't be unblocked."""


class NoCacheError(Error, LookupError):
    """No cache has that name."""


class ExistsError(Error):
    """The name is taken."""


class DeniedError(Error, PermissionError):
    """There is no permission, or the cache was attached without write=True."""


class BusyError(Error):
    """Another editor kept the lock too long, or another repairer runs."""


class SyncTimeoutError(Error, TimeoutError):
    """Repair did not catch up in time."""


class NoRepairerError(Error):
    """Nobody is repairing the cache."""


class NoMemoryError(Error, MemoryError):
    """Private memory ran out."""


class NoSpaceError(Error):
    """Shared memory or the disk is too small."""


class TooLargeError(Error):
    """The map is past one of the documented limits."""


class BadFileError(Error):
    """A map is unreadable, malformed or ambiguous."""


class DamagedError(Error):
    """A cache or a saved file is cut off, altered or of another version."""


class GoneError(Error):
    """The cache was destroyed, or its map was replaced under a view or an edit."""


class SystemCallError(Error, OSError):
    """Some other system call failed."""


class ConflictError(Error):
    """The cache is not at the version that a batch requires."""


class BehindError(Error):
    """The change feed no longer reaches back that far. Start again from edits()."""


class MapWarning(UserWarning):
    """A level has something that the reader passed over or had to judge."""


_BY_STATUS: dict[int, type[Error]] = {
    -1: BadArgumentError, -2: BadNodeError, -3: NoCacheError, -4: ExistsError, -5: DeniedError,
    -6: BusyError, -7: SyncTimeoutError, -8: NoRepairerError, -9: NoMemoryError,
    -10: NoSpaceError, -11: TooLargeError, -12: BadFileError, -13: DamagedError, -14: GoneError,
    -15: SystemCallError, -16: ConflictError, 9: BehindError,
}


def error_for(status: int, message: bytes) -> Error:
    """The native modules raise what this returns."""
    return _BY_STATUS.get(status, Error)(message.decode(errors="backslashreplace"))
