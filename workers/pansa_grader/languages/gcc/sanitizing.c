/* Linked into a sanitized program in place of support.c. The sanitizers look for their options in
 * /proc/self/environ, which a box may not read, and so they are given here.
 */
const char *__asan_default_options(void) {
    return "detect_leaks=0"; /* the search for leaks would trace the program */
}
