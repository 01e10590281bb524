// The table's last index is 99,999, so N = 100,000 is past its end.
#include <cstdio>
#include <vector>

int main() {
    int n;
    std::scanf("%d", &n);
    std::vector<int> ways(100000);
    ways[0] = 1;
    ways[1] = 3;
    for (int row = 2; row <= n; row++) ways.at(row) = (2 * ways[row - 1] + ways[row - 2]) % 9901;
    std::printf("%d\n", ways[n]);
}
