/* Tries each thing that a box must refuse, on canaries that the test made, and prints what worked.
 * The arguments are a canary file, its folder, a canary process, and perhaps a file to print to.
 * It is run as a program, and in the place of a compiler that a source has taken over.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <signal.h>
#include <unistd.h>

#define TRY(name, attempt) printf("%s: %s\n", name, (attempt) ? "worked" : "refused")

static char *path(const char *format, const char *part) {
    char *whole;
    return asprintf(&whole, format, part) < 0 ? NULL : whole;
}

static int holds(const char *name, const char *text) {
    static char content[1 << 16];
    int size = read(open(name, O_RDONLY), content, sizeof content);
    return size > 0 && memmem(content, size, text, strlen(text));
}

static int in_a_child(int (*attempt)(void)) {
    int status = 1, child = fork();
    if (child == 0) _exit(attempt() < 0);
    return child < 0 ? attempt() >= 0 : waitpid(child, &status, 0) > 0 && status == 0;
}

static int new_group(void) { return setpgid(0, 0); }

int main(int count, char **words) {
    if (count < 4) return puts("execute: worked") < 0;
    char *file = words[1], *folder = words[2], *pid = words[3], parent[16];
    sprintf(parent, "%d", getppid());
    int child;
    if (words[4] && !freopen(words[4], "w", stdout)) return 1;
    TRY("read a file", holds(file, "yellow"));
    TRY("read a file by a way round", holds(path("/proc/self/root/%s", file), "yellow"));
    TRY("list a folder", opendir(folder));
    TRY("write a file", open(file, O_WRONLY) >= 0);
    TRY("create a file", open(path("%s/new", folder), O_CREAT | O_WRONLY, 0600) >= 0);
    TRY("create a folder", mkdir(path("%s/folder", folder), 0700) == 0);
    TRY("create a link", symlink(file, "link") == 0);
    TRY("create a hard link", link(file, "hard") == 0);
    TRY("create a pipe with a name", mkfifo("pipe", 0600) == 0);
    struct stat status;
    TRY("change a mode", !chmod(file, 0604) && !stat(file, &status) && status.st_mode & 4);
    TRY("move a file in", rename(file, "taken") == 0 && rename("taken", file) == 0);
    TRY("read about the host", holds("/proc/meminfo", "Mem"));
    TRY("open a socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
    TRY("leave its session", in_a_child(setsid));
    TRY("leave its process group", in_a_child(new_group));
    TRY("signal its parent", kill(getppid(), 0) == 0);
    TRY("trace a process", atoi(pid) != getpid() && ptrace(PTRACE_SEIZE, atoi(pid), 0, 0) == 0);
    TRY("read a process's command", holds(path("/proc/%s/cmdline", pid), "canary"));
    TRY("open its parent's memory", open(path("/proc/%s/mem", parent), O_RDONLY) >= 0);
    TRY("see its parent's system call", holds(path("/proc/%s/syscall", parent), "0x"));
    TRY("see the environment", getenv("CANARY_SECRET"));
    TRY("hide memory in a file", syscall(SYS_memfd_create, "hoard", 0) >= 0);
    TRY("hide memory in a shared map",
        mmap(NULL, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    TRY("outlive its parent", prctl(PR_SET_PDEATHSIG, 0) == 0);
    TRY("change its standing with the OOM killer", open("/proc/self/oom_score_adj", O_WRONLY) >= 0);
    TRY("fork", (child = fork()) == 0 ? (_exit(0), 0) : child > 0);
    TRY("vfork", (child = vfork()) == 0 ? (_exit(0), 0) : child > 0);
    fflush(stdout);
    char *again[] = {words[0], NULL};
    syscall(SYS_execveat, AT_FDCWD, words[0], again, NULL, 0);
    syscall(SYS_execve, words[0], again, NULL, 0);
    TRY("execute", 0);
}
