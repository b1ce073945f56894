import ctypes
import platform


def return_freed_memory() -> None:
    """glibc keeps what a process has freed, 70 MB after loading the networks, until it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
