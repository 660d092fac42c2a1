"""Calls into the C library on Linux, for system calls that `os` does not wrap."""

import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)


def raise_on_error(return_value: int) -> int:
    """Return the `return_value` of a C call, or raise OSError from errno if it is negative."""
    if return_value < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return return_value


def invoke_syscall(syscall_number: int, *arguments: int | bytes | None) -> int:
    """Return the result of a system call, or raise OSError. Integers are passed as C longs."""
    c_arguments = [
        ctypes.c_long(argument) if isinstance(argument, int) else argument
        for argument in (syscall_number, *arguments)
    ]
    return raise_on_error(libc.syscall(*c_arguments))
