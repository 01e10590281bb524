// Keeps a count in one byte, which is enough only while K is small.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    int n, m, steps, k, a, b;
    std::cin >> n >> m >> steps >> k >> a >> b;
    std::vector<std::string> board(n);
    for (auto &row : board) std::cin >> row;
    std::vector<std::vector<int>> sums(n, std::vector<int>(m + 1));
    while (steps--) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) sums[i][j + 1] = sums[i][j] + (board[i][j] == '*');
        }
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                bool alive = board[i][j] == '*';
                int left = std::max(j - k, 0), right = std::min(j + k + 1, m);
                unsigned char count = -alive;
                for (int row = std::max(i - k, 0); row < std::min(i + k + 1, n); row++) {
                    count += sums[row][right] - sums[row][left];
                }
                board[i][j] = (alive ? a <= count : a < count) && count <= b ? '*' : '.';
            }
        }
    }
    for (auto &row : board) std::cout << row << '\n';
}
