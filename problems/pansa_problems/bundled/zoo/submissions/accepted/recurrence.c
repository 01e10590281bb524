// f(n) = 2 f(n - 1) + f(n - 2), keeping only the last two values: O(N).
#include <stdio.h>

int main(void) {
    int n, before = 1, last = 3;
    scanf("%d", &n);
    for (int row = 2; row <= n; row++) {
        int next = (2 * last + before) % 9901;
        before = last;
        last = next;
    }
    printf("%d\n", last);
    return 0;
}
