// Prefix sums give each neighbourhood's count at once. O(TNM) time.
import java.util.Scanner;

public class PrefixSums {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), steps = in.nextInt();
        int k = in.nextInt(), a = in.nextInt(), b = in.nextInt();
        char[][] board = new char[n][];
        for (int i = 0; i < n; i++) board[i] = in.next().toCharArray();
        while (steps-- > 0) {
            int[][] sums = new int[n + 1][m + 1];
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < m; j++) {
                    int own = board[i][j] == '*' ? 1 : 0;
                    sums[i + 1][j + 1] = own + sums[i][j + 1] + sums[i + 1][j] - sums[i][j];
                }
            }
            char[][] next = new char[n][m];
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < m; j++) {
                    int top = Math.max(i - k, 0), bottom = Math.min(i + k + 1, n);
                    int left = Math.max(j - k, 0), right = Math.min(j + k + 1, m);
                    int count = sums[bottom][right] - sums[top][right] - sums[bottom][left] + sums[top][left];
                    if (board[i][j] == '*') count--;
                    boolean lives = count <= b && (board[i][j] == '*' ? a <= count : a < count);
                    next[i][j] = lives ? '*' : '.';
                }
            }
            board = next;
        }
        for (char[] row : board) System.out.println(row);
    }
}
