// Tries every two plots, and checks that they touch at one corner: O(N^8).
#include <stdio.h>

typedef struct { int top, left, bottom, right, sum; } Plot;

int sums[51][51];
Plot plots[1275 * 1275];

int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int y = 1; y <= n; y++) {
        for (int x = 1; x <= n; x++) {
            scanf("%d", &sums[y][x]);
            sums[y][x] += sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
            for (int i = 0; i < y; i++) {
                for (int j = 0; j < x; j++) {
                    int sum = sums[y][x] - sums[y][j] - sums[i][x] + sums[i][j];
                    plots[count++] = (Plot){i, j, y, x, sum};
                }
            }
        }
    }
    long long pairs = 0;
    for (Plot *upper = plots; upper < plots + count; upper++) {
        for (Plot *lower = plots; lower < plots + count; lower++) {
            int touch = upper->right == lower->left || upper->left == lower->right;
            pairs += upper->bottom == lower->top && touch && upper->sum == lower->sum;
        }
    }
    printf("%lld\n", pairs);
    return 0;
}
