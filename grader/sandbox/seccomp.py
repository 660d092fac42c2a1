"""The seccomp filter, which limits the system calls that a Linux worker can make."""

import ctypes
import errno
import os
import struct
from contextlib import suppress

from grader.sandbox.libc import libc, raise_on_error

_ALLOWED_SYSCALLS = """read readv pread64 write writev lseek close dup dup2 dup3 getdents64 getcwd
stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat
brk mmap munmap mremap mprotect futex rseq set_robust_list sched_yield sched_getaffinity
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
select pselect6 poll ppoll getrandom getpid gettid getuid geteuid getgid getegid uname""".split()
# Their equivalents on 32-bit architectures.
_ALLOWED_32_BIT_SYSCALLS = """_llseek getdents stat64 fstat64 lstat64 fstatat64 mmap2 futex_time64
sigreturn clock_gettime64 clock_getres_time64 clock_nanosleep_time64 _newselect pselect6_time64
ppoll_time64 getuid32 geteuid32 getgid32 getegid32""".split()

_MAX_FCNTL_COMMAND = 3  # F_GETFL. Higher commands can lock files or direct signals.
_MAX_MADVISE_ADVICE = 25  # Higher values let root take memory pages offline.
_FLAGS_ARGUMENT_INDEX_BY_SYSCALL = {"open": 1, "openat": 2}
_CLONE_THREAD = 0x10000

_MIN_LIBSECCOMP_API_LEVEL = 2
_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8


def compile_filter() -> bytes:
    """Return a BPF program under which each system call that is not allowed fails with EACCES."""
    import pyseccomp  # The import fails without libseccomp, which the caller reports.
    from pyseccomp import ALLOW, ERRNO, LE, MASKED_EQ, Arg

    if pyseccomp.get_api() < _MIN_LIBSECCOMP_API_LEVEL:
        raise OSError("not in this kernel")
    syscall_filter = pyseccomp.SyscallFilter(ERRNO(errno.EACCES))
    for syscall in _ALLOWED_SYSCALLS + _ALLOWED_32_BIT_SYSCALLS:
        with suppress(OSError, ValueError):  # This architecture or libseccomp has no such call.
            syscall_filter.add_rule(ALLOW, syscall)
    # Arg(index, ...) is a condition on the system call's argument at that index.
    for syscall in ("fcntl", "fcntl64"):
        syscall_filter.add_rule(ALLOW, syscall, Arg(1, LE, _MAX_FCNTL_COMMAND))
    syscall_filter.add_rule(ALLOW, "madvise", Arg(2, LE, _MAX_MADVISE_ADVICE))
    # Landlock checks an open by its access mode, and early versions miss O_RDONLY | O_TRUNC.
    for syscall, flags_index in _FLAGS_ARGUMENT_INDEX_BY_SYSCALL.items():
        syscall_filter.add_rule(ALLOW, syscall, Arg(flags_index, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            syscall_filter.add_rule(ALLOW, syscall, Arg(flags_index, MASKED_EQ, os.O_ACCMODE, mode))
    # Allow threads but not processes. A filter cannot read the flags of clone3, so that fails
    # with ENOSYS, and the C library falls back to clone.
    syscall_filter.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    syscall_filter.add_rule(ERRNO(errno.ENOSYS), "clone3")
    # Compiling takes longer than a fork, so the program is exported once for all workers.
    read_fd, write_fd = os.pipe()
    with os.fdopen(read_fd, "rb") as reader:
        with os.fdopen(write_fd, "wb") as writer:
            syscall_filter.export_bpf(writer)
        return reader.read()


def install_filter(bpf_program: bytes) -> None:
    """Restrict this process to `bpf_program`, irreversibly. It must have set no_new_privs."""
    instructions = ctypes.create_string_buffer(bpf_program)
    instruction_count = len(bpf_program) // _BPF_INSTRUCTION_BYTES
    sock_fprog = struct.pack("HP", instruction_count, ctypes.addressof(instructions))
    raise_on_error(libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, sock_fprog, 0, 0))
