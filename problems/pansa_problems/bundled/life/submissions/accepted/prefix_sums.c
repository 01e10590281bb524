// Count any square in O(1) with two-dimensional prefix sums, rebuilt each step: O(TNM).
#include <stdio.h>

char board[100][101];
int sums[101][101];  // sums[i][j] counts the live cells in the first i rows and j columns

int within(int index, int size) { return index < 0 ? 0 : index > size ? size : index; }

int main(void) {
    int n, m, steps, k, a, b;
    scanf("%d %d %d %d %d %d", &n, &m, &steps, &k, &a, &b);
    for (int i = 0; i < n; i++) scanf("%100s", board[i]);
    while (steps--) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                int alive = board[i][j] == '*';
                sums[i + 1][j + 1] = sums[i][j + 1] + sums[i + 1][j] - sums[i][j] + alive;
            }
        }
        for (int i = 0; i < n; i++) {
            int *upper = sums[within(i - k, n)], *lower = sums[within(i + k + 1, n)];
            for (int j = 0; j < m; j++) {
                int left = within(j - k, m), right = within(j + k + 1, m);
                int alive = board[i][j] == '*';
                int count = lower[right] - lower[left] - upper[right] + upper[left] - alive;
                board[i][j] = (alive ? a <= count : a < count) && count <= b ? '*' : '.';
            }
        }
    }
    for (int i = 0; i < n; i++) puts(board[i]);
    return 0;
}
