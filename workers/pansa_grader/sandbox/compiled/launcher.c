/* The serving loop of launcher.py in C, for a toolchain that can build it. launcher.py confines
 * the box and then executes this in its place.
 *
 * The kernel counts what a process held before an exec towards its peak memory. A fork of Python
 * holds several MiB, and takes longer to make and to discard than a small test takes to run. A fork
 * of this holds less than any program does.
 *
 * Invariant: a child has loaded its filter before it executes anything, and the key that the filter
 * asks for is lost with the child's memory.
 */
#define _GNU_SOURCE 1
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MESSAGE_BYTES = 1 << 16,
    MARSHAL_HEADER_BYTES = 5, /* the worker's messages are marshalled byte strings */
    WAITING_CHILDREN = 2,     /* one to run, and one forked meanwhile */
    TRIES_WHILE_BUSY = 1000,
    OWN_PID = 0x7E57AB1E, /* this and the next two are as in confine.py */
    SET_MODE_FILTER = 1,
    FLAG_SPEC_ALLOW = 4,
};
static const int STREAMS[] = {0, 1, 2, 63};

static int control, jobs;
static uint64_t exec_key;
static struct sock_filter deny_list[BPF_MAXINSNS];
static struct sock_fprog filter = {0, deny_list};
static char message[MESSAGE_BYTES];
static char *fields[MESSAGE_BYTES + 2];

/* Tell the worker that the machine failed, and not the program. */
static void fail(void) {
    dprintf(control, "!%d", errno);
    _exit(127);
}

static void check(long result) {
    if (result < 0) fail();
}

/* The worker has hung up. Reap the children, which end for the same reason. */
static void finish(void) {
    while (wait4(-1, NULL, 0, NULL) > 0) continue;
    _exit(0);
}

static void confine_child(void) {
    pid_t pid = getpid();
    for (int place = 0; place < filter.len; place++)
        if (deny_list[place].k == OWN_PID) deny_list[place].k = pid;
    check(prctl(PR_SET_PDEATHSIG, SIGKILL));
    check(syscall(SYS_seccomp, SET_MODE_FILTER, FLAG_SPEC_ALLOW, &filter));
}

/* Wait for a run, take on its streams, and split it into `fields`. Returns how many there are. */
static int take_job(void) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof STREAMS)];
    } ancillary;
    struct iovec space = {message, sizeof message};
    struct msghdr job = {NULL, 0, &space, 1, &ancillary, sizeof ancillary, 0};
    ssize_t size = recvmsg(jobs, &job, MSG_CMSG_CLOEXEC);
    if (size <= 0) _exit(0);
    int streams[4], count = 0;
    memcpy(streams, CMSG_DATA(&ancillary.header), sizeof streams);
    for (int place = 0; place < 4; place++) check(dup2(streams[place], STREAMS[place]));
    for (char *at = message + MARSHAL_HEADER_BYTES; at < message + size; at += strlen(at) + 1)
        fields[count++] = at;
    return count;
}

static void set_limit(int resource, const char *bytes) {
    struct rlimit limit;
    check(getrlimit(resource, &limit));
    limit.rlim_cur = (rlim_t)atoll(bytes);
    if (resource != RLIMIT_STACK) limit.rlim_max = limit.rlim_cur;
    check(setrlimit(resource, &limit));
}

static void run_one(void) {
    char pid[16];
    int pid_bytes = snprintf(pid, sizeof pid, "%d", getpid());
    confine_child();
    int count = take_job(), word_count = atoi(fields[3]);
    set_limit(RLIMIT_AS, fields[0]);
    set_limit(RLIMIT_FSIZE, fields[1]);
    set_limit(RLIMIT_STACK, fields[2]);
    char **words = fields + 4, **environment = words + word_count + 1;
    memmove(environment, environment - 1, (count - 4 - word_count) * sizeof *fields);
    words[word_count] = NULL;
    check(send(jobs, pid, pid_bytes, MSG_NOSIGNAL));
    for (int tries = 0; tries < TRIES_WHILE_BUSY; tries++) {
        syscall(SYS_execve, words[0], words, environment, exec_key);
        if (errno != ETXTBSY) break;
        usleep(5000); /* a process that the worker is starting holds the new file open */
    }
    if (errno == ETXTBSY || errno == ENOMEM || errno == ENFILE || errno == EAGAIN) fail();
    /* This launcher was started from the same folder, so the program has spoilt its own file. */
    perror("The program cannot be started");
    _exit(127);
}

static void fork_child(void) {
    pid_t pid = fork();
    check(pid);
    if (pid == 0) run_one();
}

static void report(void) {
    int status;
    struct rusage usage;
    pid_t pid = wait4(-1, &status, 0, &usage);
    check(pid);
    long cpu_us = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000
                  + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    char line[96];
    int size = snprintf(line, sizeof line, "%d %d %lde-6 %ld", pid, status, cpu_us, usage.ru_maxrss);
    if (send(control, line, size, MSG_NOSIGNAL) < 0) finish();
}

/* The arguments are the descriptors of control, jobs and the lifeline. */
int main(int count, char **arguments) {
    control = atoi(arguments[1]);
    jobs = atoi(arguments[2]);
    check(prctl(PR_SET_DUMPABLE, 0)); /* the exec undid it */
    for (int place = 1; place < count; place++)
        check(fcntl(atoi(arguments[place]), F_SETFD, FD_CLOEXEC));
    ssize_t size = recv(control, message, sizeof message, 0);
    if (size <= 0) finish();
    size_t filter_at = MARSHAL_HEADER_BYTES + sizeof exec_key;
    memcpy(&exec_key, message + MARSHAL_HEADER_BYTES, sizeof exec_key);
    memcpy(deny_list, message + filter_at, size - filter_at);
    filter.len = (size - filter_at) / sizeof *deny_list;
    check(send(control, "ready", 5, MSG_NOSIGNAL));
    for (int child = 0; child < WAITING_CHILDREN; child++) fork_child();
    for (;;) {
        report();
        fork_child();
    }
}
