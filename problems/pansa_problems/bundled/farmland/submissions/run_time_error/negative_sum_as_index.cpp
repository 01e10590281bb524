// Uses a sum as an index, although it may be negative.
#include <cstdio>
#include <vector>

int n, sums[51][51];

// The sum of the plot that has these two opposite corners.
int plot(int i, int j, int y, int x) {
    int sum = sums[y][x] - sums[y][j] - sums[i][x] + sums[i][j];
    return (y > i) == (x > j) ? sum : -sum;
}

int main() {
    std::scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= n; j++) {
            std::scanf("%d", &sums[i][j]);
            sums[i][j] += sums[i - 1][j] + sums[i][j - 1] - sums[i - 1][j - 1];
        }
    }
    std::vector<int> counts(50 * 50 * 999 + 1);
    long long pairs = 0;
    for (int i = 1; i < n; i++) {
        for (int j = 1; j < n; j++) {
            for (int side : {-1, 1}) {
                for (int y = 0; y < i; y++) {
                    for (int x = j + side; 0 <= x && x <= n; x += side) {
                        counts.at(plot(i, j, y, x))++;
                    }
                }
                for (int y = i + 1; y <= n; y++) {
                    for (int x = j - side; 0 <= x && x <= n; x -= side) {
                        pairs += counts.at(plot(i, j, y, x));
                    }
                }
                for (int y = 0; y < i; y++) {
                    for (int x = j + side; 0 <= x && x <= n; x += side) {
                        counts.at(plot(i, j, y, x))--;
                    }
                }
            }
        }
    }
    std::printf("%lld\n", pairs);
}
