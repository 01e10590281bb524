/* Linked into every C and C++ program. It tells a want of memory from other crashes, and keeps the
 * output of a trial that is stopped. No guard rests on it: a program that defeats it only changes
 * its own MLE into RE, or the reverse.
 *
 * It calls `syscall` where it can, because programs do name their own things `write` and `raise`.
 */
#define _GNU_SOURCE 1
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#pragma weak pthread_attr_setstacksize
#pragma weak pthread_setattr_default_np

#define NOTE(text) syscall(SYS_write, 63, text "\n", sizeof text)
#ifdef __x86_64__
#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.gregs[REG_RSP])
#else
#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.sp)
#endif

enum {
    STACK_SLACK_BYTES = 256 << 10, /* the arguments and the environment count as stack */
    THREAD_STACK_BYTES = 64 << 20,
    FLUSH_EACH_LINE = '2', /* as in `Flush` */
};

/* std::cout and std::ostream::flush, which only a C++ program has. */
extern char cout __asm__("_ZSt4cout") __attribute__((weak));
extern void flush_stream(void *) __asm__("_ZNSo5flushEv") __attribute__((weak));

static char signal_stack[64 << 10];
static uintptr_t stack_end;

static void *noting_failure(void *memory, int was_wanted) {
    static int is_noted;
    if (!memory && was_wanted && !is_noted) is_noted = NOTE("failed-allocation") > 0;
    return memory;
}

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);

__attribute__((weak)) void *__wrap_malloc(size_t size) {
    return noting_failure(__real_malloc(size), size != 0);
}

__attribute__((weak)) void *__wrap_calloc(size_t count, size_t size) {
    return noting_failure(__real_calloc(count, size), count && size);
}

__attribute__((weak)) void *__wrap_realloc(void *memory, size_t size) {
    return noting_failure(__real_realloc(memory, size), size != 0);
}

static void flush_output(void) {
    if (&cout && flush_stream) flush_stream(&cout);
    fflush(stdout);
}

static void on_stop(int number) {
    (void)number;
    flush_output();
    syscall(SYS_exit_group, 1);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    long pid = syscall(SYS_getpid), thread = syscall(SYS_gettid);
    (void)info;
    if (thread == pid && STACK_POINTER((ucontext_t *)context) < stack_end)
        NOTE("stack-overflow");
    else
        NOTE("fault");
    syscall(SYS_tgkill, pid, thread, number); /* which now has its usual effect */
}

static void watch_stack(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < (uintptr_t)&limit)
        stack_end = (uintptr_t)&limit - limit.rlim_cur + STACK_SLACK_BYTES;
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    struct sigaction action = {.sa_sigaction = on_fault};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    syscall(SYS_sigaltstack, &stack, NULL);
    sigaction(SIGSEGV, &action, NULL);
}

/* The C library would give each thread the main one's size, and soon run out of addresses. */
static void shrink_thread_stacks(void) {
    pthread_attr_t attributes;
    if (!pthread_setattr_default_np || pthread_attr_init(&attributes)) return;
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
}

__attribute__((constructor(101))) static void prepare(void) {
    const char *flush = getenv("PANSA_FLUSH");
    watch_stack();
    shrink_thread_stacks();
    if (!flush) return;
    struct sigaction action = {.sa_handler = on_stop, .sa_flags = SA_ONSTACK};
    sigaction(SIGXCPU, &action, NULL);
    if (*flush == FLUSH_EACH_LINE) setvbuf(stdout, NULL, _IOLBF, 0);
}
