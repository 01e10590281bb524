// Counts each neighbourhood cell by cell. O(TNMK^2) time, which is enough for K = 1.
import java.util.Scanner;

public class DirectCounting {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), steps = in.nextInt();
        int k = in.nextInt(), a = in.nextInt(), b = in.nextInt();
        char[][] board = new char[n][];
        for (int i = 0; i < n; i++) board[i] = in.next().toCharArray();
        while (steps-- > 0) {
            char[][] next = new char[n][m];
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < m; j++) {
                    int top = Math.max(i - k, 0), bottom = Math.min(i + k + 1, n);
                    int left = Math.max(j - k, 0), right = Math.min(j + k + 1, m);
                    int count = 0;
                    for (int y = top; y < bottom; y++) {
                        for (int x = left; x < right; x++) if (board[y][x] == '*') count++;
                    }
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
