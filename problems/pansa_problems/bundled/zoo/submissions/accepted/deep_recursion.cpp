// The recurrence from the top down, so the recursion is N calls deep.
#include <cstdio>
#include <vector>

std::vector<int> known(100001, -1);

int ways(int rows) {
    if (rows <= 1) return 2 * rows + 1;
    if (known[rows] < 0) known[rows] = (2 * ways(rows - 1) + ways(rows - 2)) % 9901;
    return known[rows];
}

int main() {
    int n;
    std::scanf("%d", &n);
    std::printf("%d\n", ways(n));
}
