// Counts only the pairs of which one plot is above and to the left of the other.
#include <stdio.h>

#define MOST (50 * 50 * 999)

int n, sums[51][51];
int counts[2 * MOST + 1];  // of each sum, moved up by MOST

// The sum of the plot that has these two opposite corners.
int plot(int i, int j, int y, int x) {
    int sum = sums[y][x] - sums[y][j] - sums[i][x] + sums[i][j];
    return (y > i) == (x > j) ? sum : -sum;
}

// Adds `change` to the count of each plot above the corner, on the side that `side` names.
void tally(int i, int j, int side, int change) {
    for (int y = 0; y < i; y++) {
        for (int x = j + side; 0 <= x && x <= n; x += side) {
            counts[plot(i, j, y, x) + MOST] += change;
        }
    }
}

int main(void) {
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= n; j++) {
            scanf("%d", &sums[i][j]);
            sums[i][j] += sums[i - 1][j] + sums[i][j - 1] - sums[i - 1][j - 1];
        }
    }
    long long pairs = 0;
    for (int i = 1; i < n; i++) {
        for (int j = 1; j < n; j++) {
            for (int side = -1; side < 1; side += 2) {
                tally(i, j, side, 1);
                for (int y = i + 1; y <= n; y++) {
                    for (int x = j - side; 0 <= x && x <= n; x -= side) {
                        pairs += counts[plot(i, j, y, x) + MOST];
                    }
                }
                tally(i, j, side, -1);
            }
        }
    }
    printf("%lld\n", pairs);
    return 0;
}
