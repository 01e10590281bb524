/* Ends in the way that its argument names. */
#define _GNU_SOURCE 1
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ON(name) if (!strcmp(words[1], name))

char *volatile memory;
volatile int zero;

int descend(long depth) {
    volatile char frame[64] = {1};
    return depth ? descend(depth - 1) + frame[0] : 0;
}

int leap(void) {
    volatile char frame[1 << 20];
    frame[zero] = 1;
    return zero ? 0 : leap() + frame[0];
}

void *in_thread(void *number) { return (void *)(2 * (long)number); }

int main(int count, char **words) {
    ON("return") return 3;
    ON("null") *memory = 1;
    ON("assert") assert(zero);
    ON("kill") raise(SIGKILL);
    ON("recurse") printf("%d", descend(atol(words[2])));
    ON("leap") leap();
    ON("fill") memset(memory = malloc(atol(words[2]) << 20), 1, atol(words[2]) << 20);
    ON("huge") *(memory = malloc(1L << 42)) = 1;
    ON("do without") puts((memory = malloc(1L << 42)) ? "got" : "did without");
    ON("spin") for (printf("so far");;) continue;
    ON("sleep") sleep(60);
    ON("flood") for (;;) puts("many words");
    ON("descriptors") for (int at = 0; at < 2000; at++) fcntl(at, F_GETFD) < 0 || printf("%d ", at);
    ON("copy") {
        int number;
        fscanf(fopen("given", "r"), "%d", &number);
        fprintf(fopen("made", "w"), "%d", number + 1);
    }
    ON("whiteout") return renameat2(AT_FDCWD, "given", AT_FDCWD, "made", RENAME_WHITEOUT) == 0;
    ON("threads") {
        pthread_t threads[64];
        long total = 0;
        void *result;
        for (long at = 0; at < 64; at++) assert(!pthread_create(threads + at, 0, in_thread, (void *)at));
        for (long at = 0; at < 64; at++) pthread_join(threads[at], &result), total += (long)result;
        printf("%ld", total);
    }
}
