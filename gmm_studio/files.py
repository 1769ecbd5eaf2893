"""Writing a file so that the one already there stays whole whatever happens."""

import errno
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gmm_studio.messages import UserError
from gmm_studio.work import Work

_CANNOT_SYNC = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM, errno.EROFS, errno.EBADF}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path beside `path`, and moves it into place if the block ends well."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{secrets.token_hex(6)}.part{target.suffix}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError
        scratch.write_bytes(b"")
        yield scratch
        _flush(scratch)
        with suppress(OSError):  # there may be no earlier file, and some mounts have no permissions to set
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except PermissionError:
        raise UserError(
            "{name} cannot be written: it is read-only, or open in another program.", name=path.name
        ) from None
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise UserError("{name} cannot be written: the disk is full.", name=path.name) from None
        raise UserError("{name} cannot be written: {cause}.", name=str(path), cause=error.strerror or error) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def _flush(path: Path) -> None:
    """Some mounts cannot do this. A full disk, though, may show only now."""
    with path.open("rb+") as written:
        try:
            os.fsync(written.fileno())
        except OSError as error:
            if error.errno not in _CANNOT_SYNC:
                raise


def write_whole(path: Path, content: bytes) -> Work[None]:
    """Pauses just before the earlier file goes, so that a job which was cancelled meanwhile leaves it."""
    with replacing(path) as scratch:
        scratch.write_bytes(content)
        yield None


def stamp_of(path: Path) -> tuple[int, int] | None:
    """What changes when anyone writes the file; None if there is no file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def format_of(path: Path, known: Collection[str]) -> str:
    """The extension, which picks the format."""
    if path.suffix.lower() not in known:
        raise UserError("The name {name} must end in one of: {endings}.", name=path.name, endings=", ".join(known))
    return path.suffix.lower()


def same_file(path: Path, other: Path | None) -> bool:
    return other is not None and path.exists() and other.exists() and path.samefile(other)
