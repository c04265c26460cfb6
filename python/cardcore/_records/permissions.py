"""Gives a new file the owner, mode and extended attributes of the one that it replaces."""

import errno
import os
import stat
import sys
from contextlib import suppress

if sys.platform == "win32":
    from cardcore._basics.windows import copy_access_list

_ACCESS_LIST = "system.posix_acl_access"
# These vouch for the old contents, and the system drops or renews them on any write.
_OF_THE_CONTENTS = ("security.capability", "security.evm", "security.ima")


def guard_draft(path: str, draft: str) -> None:
    """Windows has no mode that makes a draft private, so it gets the file's access list at once."""
    if sys.platform == "win32":
        copy_access_list(path, draft)


def copy_permissions(path: str, old: os.stat_result, descriptor: int) -> None:
    """Only root may give a file away, and some file systems have neither owners nor modes."""
    if sys.platform == "win32":
        return
    if hasattr(os, "listxattr"):
        _copy_attributes(path, descriptor)
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    mode = stat.S_IMODE(old.st_mode)
    if os.fstat(descriptor).st_gid != old.st_gid:
        # The new group was among the others, and gains nothing.
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(PermissionError):
        os.fchmod(descriptor, mode)


def may_replace(old: os.stat_result, folder: str) -> bool:
    """In a sticky folder only root, the file's owner and the folder's may."""
    if sys.platform == "win32":
        return True
    parent = os.stat(folder)
    return not parent.st_mode & stat.S_ISVTX or os.geteuid() in (0, old.st_uid, parent.st_uid)


def _copy_attributes(path: str, descriptor: int) -> None:
    try:
        names = os.listxattr(path)
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.ENOSYS, errno.ENOENT):
            raise
        return
    with suppress(OSError):
        os.removexattr(descriptor, _ACCESS_LIST)  # what the folder gives to new files
    # The access list comes last, since it may take away the right to set the others.
    for name in sorted(set(names).difference(_OF_THE_CONTENTS), key=_ACCESS_LIST.__eq__):
        try:
            os.setxattr(descriptor, name, os.getxattr(path, name))
        except PermissionError:
            # Without its access list, the file's mode would let its group in.
            if name == _ACCESS_LIST:
                raise
