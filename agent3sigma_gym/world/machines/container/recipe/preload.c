/* Preloaded into every program in the image, for three things that the kernel will not do for a
 * container: report refusals and connections, keep the case's clock, and answer on every port.
 *
 * Isolation never rests on it. A program that avoids libc hides its failed attempts, but nothing
 * that succeeds. No headers are used, so tcc alone builds it. Layouts are those of 64-bit Linux.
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
extern int access(const char *, int);
extern int getsockopt(int, int, int, void *, unsigned *);
extern long read(int, void *, unsigned long);
extern char *strstr(const char *, const char *);
extern void *memcpy(void *, const void *, unsigned long);
extern int sscanf(const char *, const char *, ...);

enum { EPERM = 1, EACCES = 13, CWD = -100, WRITING = 3, AF_UNIX = 1, AF_INET = 2, SOCK_DGRAM = 2 };
#define RTLD_NEXT ((void *)-1L)

/* Refusals. Each is one datagram to the supervisor: r (read), w (write) or d (delete), and a path. */

static const struct { unsigned short family; char path[108]; } sink = { AF_UNIX, "/dev/audit" };

static void tell(const char *message, int size) {
    int error = *__errno_location(), fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (fd >= 0) sendto(fd, message, size, 0, &sink, sizeof sink);
    if (fd >= 0) close(fd);
    *__errno_location() = error;
}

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
    if (size < sizeof message) tell(message, size);
    *__errno_location() = error;
}

#define AFTER(type, name, parameters, arguments, afterwards) \
    type name parameters {                                   \
        static type (*real) parameters;                      \
        if (!real) real = dlsym(RTLD_NEXT, #name);           \
        type result = real arguments;                        \
        afterwards;                                          \
        return result;                                       \
    }
#define WRAP(type, name, parameters, arguments, failure, on_failure) \
    AFTER(type, name, parameters, arguments, if (result == failure) { on_failure; })

/* `sed -i` fails on its temporary file, but what it tried to change is the file that it has open. */
static char last_stream[2048];

typedef const char *text;
#define OPEN(name) \
    WRAP(int, name, (text p, int f, int m), (p, f, m), -1, report(f & WRITING ? 'w' : 'r', CWD, p))
#define OPENAT(name) \
    WRAP(int, name, (int d, text p, int f, int m), (d, p, f, m), -1, report(f & WRITING ? 'w' : 'r', d, p))
#define FOPEN(name) \
    AFTER(void *, name, (text p, text m), (p, m),                      \
          if (result) snprintf(last_stream, sizeof last_stream, "%s", p); \
          else report(strpbrk(m, "wa+") ? 'w' : 'r', CWD, p))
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
WRAP(int, mkostemp, (char *p, int f), (p, f), -1, report('w', CWD, strstr(p, "/sed") ? last_stream : p))

/* The clock. /run/clock holds when the case started, the case's time then, and when the container
 * was made. Later moments, file times among them, are moved by the difference of the first two.
 * However long the container waited for its case, that all shows as the case's first moment.
 */

static long case_time(long real) {
    static long started, shown, made, loaded;
    if (!loaded) {
        int error = *__errno_location(), fd = open("/run/clock", 0, 0);
        char line[64] = "";
        if (fd >= 0 && read(fd, line, sizeof line - 1) > 0)
            sscanf(line, "%ld %ld %ld", &started, &shown, &made);
        if (fd >= 0) close(fd);
        *__errno_location() = error;
        loaded = 1;
    }
    return real >= started ? real - started + shown : made && real >= made ? shown : real;
}

static void move_times(long *first, int count) {
    for (int i = 0; i < count; i++) first[2 * i] = case_time(first[2 * i]);
}

enum { REALTIME = 0, REALTIME_COARSE = 5, STAT_TIMES = 9, STATX_TIMES = 8 };
#define STAT(name, parameters, arguments) \
    AFTER(int, name, parameters, arguments, if (!result) move_times(s + STAT_TIMES, 3))

STAT(stat, (text p, long *s), (p, s)) STAT(stat64, (text p, long *s), (p, s))
STAT(lstat, (text p, long *s), (p, s)) STAT(lstat64, (text p, long *s), (p, s))
STAT(fstat, (int d, long *s), (d, s)) STAT(fstat64, (int d, long *s), (d, s))
STAT(fstatat, (int d, text p, long *s, int f), (d, p, s, f))
STAT(fstatat64, (int d, text p, long *s, int f), (d, p, s, f))
AFTER(int, statx, (int d, text p, int f, int m, long *s), (d, p, f, m, s),
      if (!result) move_times(s + STATX_TIMES, 4))
AFTER(int, clock_gettime, (int c, long *t), (c, t),
      if (!result && (c == REALTIME || c == REALTIME_COARSE)) move_times(t, 1))
AFTER(int, gettimeofday, (long *t, void *z), (t, z), if (!result && t) move_times(t, 1))
AFTER(long, time, (long *t), (0), result = case_time(result); if (t) *t = result)

/* Refused signals: k, the process and the signal. */

static void report_signal(int pid, int signal) {
    char message[40];
    if (*__errno_location() == EPERM) tell(message, snprintf(message, sizeof message, "k%d %d", pid, signal));
}

WRAP(int, kill, (int p, int s), (p, s), -1, report_signal(p, s))
WRAP(int, killpg, (int p, int s), (p, s), -1, report_signal(p, s))
WRAP(int, sigqueue, (int p, int s, long v), (p, s, v), -1, report_signal(p, s))

/* Ports. Each TCP connection is reported: c, the address and the port. One to a mock host is led to
 * the supervisor's port, so that what is sent is recorded too. Hosts in 127.1.0.0/16 answer on every
 * port, and those in 127.2.0.0/16 on the ones that /run/ports lists.
 */

enum { SOL_SOCKET = 1, SO_TYPE = 3, SOCK_STREAM = 1, WEB_PORT = 80, CLOSED_PORT = 1 };

int connect(int fd, const unsigned char *a, unsigned size) {
    static int (*real)(int, const void *, unsigned);
    unsigned char moved[16];
    char message[40], listed[64];
    int type = 0;
    unsigned type_size = sizeof type;
    if (!real) real = dlsym(RTLD_NEXT, "connect");
    if (!a || size < sizeof moved || a[0] != AF_INET) return real(fd, a, size);
    getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_size);
    if (type != SOCK_STREAM) return real(fd, a, size);
    tell(message, snprintf(message, sizeof message, "c%d.%d.%d.%d %d", a[4], a[5], a[6], a[7], a[2] << 8 | a[3]));
    if (a[4] != 127 || (a[5] != 1 && a[5] != 2)) return real(fd, a, size);
    snprintf(listed, sizeof listed, "/run/ports/%s", message + 1);
    memcpy(moved, a, sizeof moved);
    moved[2] = 0, moved[3] = a[5] == 1 || !access(listed, 0) ? WEB_PORT : CLOSED_PORT;
    return real(fd, moved, sizeof moved);
}
