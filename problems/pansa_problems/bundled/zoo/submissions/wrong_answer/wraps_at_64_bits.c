// Takes the remainder only at the end, long after the count has passed 64 bits.
#include <stdio.h>

int main(void) {
    int n;
    unsigned long long before = 1, last = 3;
    scanf("%d", &n);
    for (int row = 2; row <= n; row++) {
        unsigned long long next = 2 * last + before;
        before = last;
        last = next;
    }
    printf("%llu\n", last % 9901);
    return 0;
}
