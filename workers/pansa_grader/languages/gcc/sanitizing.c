/* Linked into a sanitized program in place of support.c. The sanitizers look for their options in
 * /proc/self/environ, which a box may not read, and so they are given here.
 */

/* A frame's function is left out, as the names of templates would push the report's start out of
 * what is kept of standard error.
 */
#define BRIEFLY "stack_trace_format='    #%n %S':print_summary=0:"

const char *__asan_default_options(void) {
    return BRIEFLY "print_legend=0:"
        "detect_leaks=0:"  /* the search for leaks would trace the program */
        "handle_abort=1:"  /* for the line of an uncaught exception or a failed check */
        "quarantine_size_mb=32:"
        /* These slips do no harm in judging, and would hide the fault that does. */
        "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:strict_memcmp=0";
}

const char *__ubsan_default_options(void) { return BRIEFLY "print_stacktrace=1"; }
