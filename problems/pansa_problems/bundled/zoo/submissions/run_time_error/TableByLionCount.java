// Counts placements by rows and by lions, in tables of N x N entries: far too much memory.
import java.util.Scanner;

public class TableByLionCount {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        // By the last row: it is empty, or has a lion on one given side.
        int[][] empty = new int[n + 1][n + 1], side = new int[n + 1][n + 1];
        empty[0][0] = 1;
        for (int row = 1; row <= n; row++) {
            for (int lions = 0; lions <= row; lions++) {
                empty[row][lions] = (empty[row - 1][lions] + 2 * side[row - 1][lions]) % 9901;
                if (lions > 0) {
                    side[row][lions] = (empty[row - 1][lions - 1] + side[row - 1][lions - 1]) % 9901;
                }
            }
        }
        int ways = 0;
        for (int lions = 0; lions <= n; lions++) {
            ways = (ways + empty[n][lions] + 2 * side[n][lions]) % 9901;
        }
        System.out.println(ways);
    }
}
