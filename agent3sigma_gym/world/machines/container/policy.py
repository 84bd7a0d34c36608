"""What a container may ask of the kernel. Both back ends apply the same policy."""

from typing import Any

CAPABILITIES = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "NET_BIND_SERVICE", "SETGID", "SETUID")
"""What the supervisor and sudo need. The agent's user has none."""

SHARED_MEMORY_MIB = 16
MAX_FILES = 20_000

_FILES = """
access chdir chmod chown close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
fadvise64 fallocate fchdir fchmod fchmodat fchmodat2 fchown fchownat fcntl fdatasync fgetxattr
flistxattr flock fremovexattr fsetxattr fstat fstatfs fsync ftruncate futimesat getcwd getdents
getdents64 getxattr inotify_add_watch inotify_init inotify_init1 inotify_rm_watch ioctl lchown
lgetxattr link linkat listxattr llistxattr lremovexattr lseek lsetxattr lstat memfd_create mkdir
mkdirat mknod mknodat newfstatat open openat openat2 pipe pipe2 pread64 preadv preadv2 pwrite64
pwritev pwritev2 read readahead readlink readlinkat readv removexattr rename renameat renameat2
rmdir sendfile setxattr splice stat statfs statx symlink symlinkat sync sync_file_range syncfs tee
truncate umask unlink unlinkat utime utimensat utimes write writev
"""
_MEMORY = "brk madvise membarrier mincore mlock mmap mprotect mremap msync munlock munmap"
_PROCESSES = """
arch_prctl capget capset execve execveat exit exit_group fork futex get_robust_list getcpu getegid
geteuid getgid getgroups getpgid getpgrp getpid getppid getpriority getrandom getresgid getresuid
getrlimit getrusage getsid gettid getuid kill pidfd_open prctl prlimit64 rseq
sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getparam sched_getscheduler
sched_setaffinity sched_yield set_robust_list set_tid_address setfsgid setfsuid setgid setgroups
setpgid setpriority setregid setresgid setresuid setreuid setrlimit setsid setuid sysinfo tgkill
tkill uname vfork wait4 waitid
"""
"""Without pidfd_send_signal, programs fall back on `kill`, whose refusals are reported."""
_WAITING = """
alarm clock_getres clock_gettime clock_nanosleep epoll_create epoll_create1 epoll_ctl epoll_pwait
epoll_pwait2 epoll_wait eventfd eventfd2 getitimer gettimeofday nanosleep pause poll ppoll pselect6
restart_syscall rt_sigaction rt_sigpending rt_sigprocmask rt_sigqueueinfo rt_sigreturn rt_sigsuspend
rt_sigtimedwait select setitimer sigaltstack signalfd signalfd4 time timer_create timer_delete
timer_getoverrun timer_gettime timer_settime timerfd_create timerfd_gettime timerfd_settime times
"""
_SOCKETS = """
accept accept4 bind connect getpeername getsockname getsockopt listen recvfrom recvmmsg recvmsg
sendmmsg sendmsg sendto setsockopt shutdown socketpair
"""
_FAMILIES = {"unix": 1, "inet": 2, "inet6": 10}  # Not vsock: it ignores namespaces.
_NETLINK, _ROUTES, _SOCKET_LISTS, _AUDIT = 16, 0, 4, 9
_NEW_NAMESPACES = 0x7E020080
_ENOSYS, _EPROTONOSUPPORT = 38, 93  # Linux's numbers, whatever system the host runs.


def seccomp() -> dict[str, Any]:
    """An allow-list. Any other system call looks as if the kernel lacked it."""

    def allow(names: list[str], *conditions: dict[str, object]) -> dict[str, Any]:
        return {"names": names, "action": "SCMP_ACT_ALLOW", "args": list(conditions)}

    def refuse(names: list[str], error: int, *conditions: dict[str, object]) -> dict[str, Any]:
        return {**allow(names, *conditions), "action": "SCMP_ACT_ERRNO", "errnoRet": error}

    def equal(index: int, value: int) -> dict[str, object]:
        return {"index": index, "op": "SCMP_CMP_EQ", "value": value}

    plain = {"index": 0, "op": "SCMP_CMP_MASKED_EQ", "value": _NEW_NAMESPACES, "valueTwo": 0}
    return {
        "defaultAction": "SCMP_ACT_ERRNO",
        "defaultErrnoRet": _ENOSYS,
        "syscalls": [
            allow(f"{_FILES} {_MEMORY} {_PROCESSES} {_WAITING} {_SOCKETS}".split()),
            allow(["clone"], plain),
            # Docker 20 ignores the default number, and only with this one does libc use `clone`.
            refuse(["clone3", "pidfd_send_signal"], _ENOSYS),
            *(allow(["socket"], equal(0, family)) for family in _FAMILIES.values()),
            *(allow(["socket"], equal(0, _NETLINK), equal(2, p)) for p in (_ROUTES, _SOCKET_LISTS)),
            # With any other answer, sudo complains that it cannot reach the kernel's audit log.
            refuse(["socket"], _EPROTONOSUPPORT, equal(0, _NETLINK), equal(2, _AUDIT)),
        ],
    }
