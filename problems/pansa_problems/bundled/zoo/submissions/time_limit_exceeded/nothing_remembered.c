// The recurrence with no table, which makes exponentially many calls.
#include <stdio.h>

int ways(int rows) {
    if (rows <= 1) return 2 * rows + 1;
    return (2 * ways(rows - 1) + ways(rows - 2)) % 9901;
}

int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", ways(n));
    return 0;
}
