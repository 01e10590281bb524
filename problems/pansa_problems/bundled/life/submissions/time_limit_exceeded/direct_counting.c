// Looks at every cell of every square: O(TNMK^2).
#include <stdio.h>
#include <string.h>

char board[100][101], next[100][101];

int main(void) {
    int n, m, steps, k, a, b;
    scanf("%d %d %d %d %d %d", &n, &m, &steps, &k, &a, &b);
    for (int i = 0; i < n; i++) scanf("%100s", board[i]);
    while (steps--) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                int alive = board[i][j] == '*', count = -alive;
                for (int y = i - k; y <= i + k; y++) {
                    for (int x = j - k; x <= j + k; x++) {
                        count += 0 <= y && y < n && 0 <= x && x < m && board[y][x] == '*';
                    }
                }
                next[i][j] = (alive ? a <= count : a < count) && count <= b ? '*' : '.';
            }
        }
        memcpy(board, next, sizeof board);
    }
    for (int i = 0; i < n; i++) puts(board[i]);
    return 0;
}
