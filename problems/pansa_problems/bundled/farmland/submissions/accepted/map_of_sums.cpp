// At each inner corner, keep the sums of one side in a tree: O(N^4 log N).
#include <cstdio>
#include <map>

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
    long long pairs = 0;
    for (int i = 1; i < n; i++) {
        for (int j = 1; j < n; j++) {
            for (int side : {-1, 1}) {
                std::map<int, int> counts;
                for (int y = 0; y < i; y++) {
                    for (int x = j + side; 0 <= x && x <= n; x += side) counts[plot(i, j, y, x)]++;
                }
                for (int y = i + 1; y <= n; y++) {
                    for (int x = j - side; 0 <= x && x <= n; x -= side) {
                        pairs += counts[plot(i, j, y, x)];
                    }
                }
            }
        }
    }
    std::printf("%lld\n", pairs);
}
