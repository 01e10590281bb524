/* Linked into every C and C++ program. It tells a want of memory from other crashes, and keeps the
 * output of a trial that is stopped. No guard rests on it: a program that defeats it only changes
 * its own MLE into RE, or the reverse.
 *
 * A program's own global named `write`, `getenv` or `stdout` would take the C library's place here.
 * So this file makes its system calls itself, and uses the library only by reserved names.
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

#define NOTE(text) system_call(SYS_write, 63, (long)text "\n", sizeof text)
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

extern FILE standard_output __asm__("_IO_2_1_stdout_");
extern int flush_file(FILE *) __asm__("_IO_fflush");
extern int set_buffering(FILE *, char *, int, size_t) __asm__("_IO_setvbuf");
extern int set_action(int, const struct sigaction *, struct sigaction *) __asm__("__sigaction");

static char signal_stack[64 << 10];
static uintptr_t stack_end;

static long system_call(long number, long first, long second, long third) {
#ifdef __x86_64__
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
#endif
}

/* The value of the environment's variable that begins with `prefix`, or NULL. */
static const char *setting(const char *prefix) {
    for (char **entry = __environ; *entry; entry++) {
        size_t length = 0;
        while (prefix[length] && prefix[length] == (*entry)[length]) length++;
        if (!prefix[length]) return *entry + length;
    }
    return NULL;
}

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
    flush_file(&standard_output);
}

static void on_stop(int number) {
    (void)number;
    flush_output();
    system_call(SYS_exit_group, 1, 0, 0);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    long pid = system_call(SYS_getpid, 0, 0, 0), thread = system_call(SYS_gettid, 0, 0, 0);
    (void)info;
    if (thread == pid && STACK_POINTER((ucontext_t *)context) < stack_end)
        NOTE("stack-overflow");
    else
        NOTE("fault");
    system_call(SYS_tgkill, pid, thread, number); /* which now has its usual effect */
}

static void watch_stack(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    system_call(SYS_getrlimit, RLIMIT_STACK, (long)&limit, 0);
    if (limit.rlim_cur < (uintptr_t)&limit)
        stack_end = (uintptr_t)&limit - limit.rlim_cur + STACK_SLACK_BYTES;
    stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    struct sigaction action = {.sa_sigaction = on_fault};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    system_call(SYS_sigaltstack, (long)&stack, 0, 0);
    set_action(SIGSEGV, &action, NULL);
}

/* The C library would give each thread the main one's size, and soon run out of addresses. */
static void shrink_thread_stacks(void) {
    pthread_attr_t attributes;
    if (!pthread_setattr_default_np || pthread_attr_init(&attributes)) return;
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
}

__attribute__((constructor(101))) static void prepare(void) {
    const char *flush = setting("PANSA_FLUSH=");
    watch_stack();
    shrink_thread_stacks();
    if (!flush) return;
    struct sigaction action = {.sa_handler = on_stop, .sa_flags = SA_ONSTACK};
    set_action(SIGXCPU, &action, NULL);
    if (*flush == FLUSH_EACH_LINE) set_buffering(&standard_output, NULL, _IOLBF, 0);
}
