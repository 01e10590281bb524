// A table by rows and number of lions: N x N cells, far more than the memory allows.
#include <cstdio>
#include <vector>

int main() {
    int n;
    std::scanf("%d", &n);
    // The last row is empty, or holds a lion on a given side.
    std::vector<std::vector<int>> empty(n + 1, std::vector<int>(n + 1)), taken = empty;
    empty[0][0] = 1;
    for (int row = 1; row <= n; row++) {
        for (int lions = 0; lions <= row; lions++) {
            empty[row][lions] = (empty[row - 1][lions] + 2 * taken[row - 1][lions]) % 9901;
            if (lions > 0) {
                taken[row][lions] = (empty[row - 1][lions - 1] + taken[row - 1][lions - 1]) % 9901;
            }
        }
    }
    int total = 0;
    for (int lions = 0; lions <= n; lions++) {
        total = (total + empty[n][lions] + 2 * taken[n][lions]) % 9901;
    }
    std::printf("%d\n", total);
}
