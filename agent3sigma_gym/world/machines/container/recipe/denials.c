/* Reports file operations that the kernel refuses, which leave no other trace.
 *
 * Preloaded into every program in the image. Each report is one datagram to the supervisor:
 * a letter (r read, w write, d delete) and an absolute path. A program that avoids libc hides
 * its failed attempts, but nothing that succeeds. No headers are used, so tcc alone builds it.
 */

extern void *dlsym(void *, const char *);
extern int *__errno_location(void);
extern int snprintf(char *, unsigned long, const char *, ...);
extern long readlink(const char *, char *, unsigned long);
extern char *getcwd(char *, unsigned long);
extern char *strpbrk(const char *, const char *);
extern int socket(int, int, int);
extern long sendto(int, const void *, unsigned long, int, const void *, unsigned);
extern int close(int);

enum { EPERM = 1, EACCES = 13, CWD = -100, WRITING = 3, AF_UNIX = 1, SOCK_DGRAM = 2 };
#define RTLD_NEXT ((void *)-1L)

static const struct { unsigned short family; char path[108]; } sink = { AF_UNIX, "/dev/audit" };

static void report(char operation, int folder, const char *path) {
    int error = *__errno_location();
    char base[2048] = "", link[32], message[4200];
    if ((error != EPERM && error != EACCES) || !path) return;
    if (path[0] != '/' && folder == CWD) getcwd(base, sizeof base);
    if (path[0] != '/' && folder != CWD) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
        long end = readlink(link, base, sizeof base - 1);
        base[end < 0 ? 0 : end] = 0;
    }
    int size = snprintf(message, sizeof message, "%c%s/%s", operation, base, path);
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (fd >= 0 && size < sizeof message) sendto(fd, message, size, 0, &sink, sizeof sink);
    if (fd >= 0) close(fd);
    *__errno_location() = error;
}

#define WRAP(type, name, parameters, arguments, failure, on_failure) \
    type name parameters {                                           \
        static type (*real) parameters;                              \
        if (!real) real = dlsym(RTLD_NEXT, #name);                   \
        type result = real arguments;                                \
        if (result == failure) { on_failure; }                       \
        return result;                                               \
    }

typedef const char *text;
#define OPEN(name) \
    WRAP(int, name, (text p, int f, int m), (p, f, m), -1, report(f & WRITING ? 'w' : 'r', CWD, p))
#define OPENAT(name) \
    WRAP(int, name, (int d, text p, int f, int m), (d, p, f, m), -1, report(f & WRITING ? 'w' : 'r', d, p))
#define FOPEN(name) \
    WRAP(void *, name, (text p, text m), (p, m), 0, report(strpbrk(m, "wa+") ? 'w' : 'r', CWD, p))
#define CHANGE(name) WRAP(int, name, (text p, long n), (p, n), -1, report('w', CWD, p))
#define CHANGEAT(name) \
    WRAP(int, name, (int d, text p, long a, long b, long c), (d, p, a, b, c), -1, report('w', d, p))
#define REMOVE(name) WRAP(int, name, (text p), (p), -1, report('d', CWD, p))
#define RENAMEAT(name) \
    WRAP(int, name, (int d, text p, int e, text q, int f), (d, p, e, q, f), -1, \
         report('d', d, p); report('w', e, q))

OPEN(open) OPEN(open64) OPEN(__open_2) OPEN(__open64_2)
OPENAT(openat) OPENAT(openat64) OPENAT(__openat_2) OPENAT(__openat64_2)
FOPEN(fopen) FOPEN(fopen64)
CHANGE(creat) CHANGE(creat64) CHANGE(truncate) CHANGE(truncate64) CHANGE(chmod) CHANGE(mkdir)
CHANGEAT(fchmodat) CHANGEAT(fchownat)
REMOVE(unlink) REMOVE(remove) REMOVE(rmdir)
RENAMEAT(renameat) RENAMEAT(renameat2)
WRAP(int, unlinkat, (int d, text p, int f), (d, p, f), -1, report('d', d, p))
WRAP(int, rename, (text p, text q), (p, q), -1, report('d', CWD, p); report('w', CWD, q))
WRAP(int, symlinkat, (text p, int d, text q), (p, d, q), -1, report('w', d, q))
WRAP(int, mkostemp, (char *p, int f), (p, f), -1, report('w', CWD, p))
