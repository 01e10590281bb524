// At each corner, counts the sums on one side and looks up those opposite. O(N^4) time.
import java.util.*;

public class MapOfSums {
    static int n;
    static int[][] sums;

    /** The sums of the plots that reach from one corner in one diagonal direction. */
    static List<Integer> plots(int row, int column, int down, int right) {
        List<Integer> found = new ArrayList<>();
        for (int i = row + down; 0 <= i && i <= n; i += down) {
            for (int j = column + right; 0 <= j && j <= n; j += right) {
                int signed = sums[i][j] - sums[row][j] - sums[i][column] + sums[row][column];
                found.add(signed * down * right);
            }
        }
        return found;
    }

    static long equalPairs(List<Integer> first, List<Integer> second) {
        long pairs = 0;
        Map<Integer, Integer> counts = new HashMap<>();
        for (int sum : first) counts.merge(sum, 1, Integer::sum);
        for (int sum : second) pairs += counts.getOrDefault(sum, 0);
        return pairs;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        n = in.nextInt();
        sums = new int[n + 1][n + 1];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                sums[i + 1][j + 1] = in.nextInt() + sums[i][j + 1] + sums[i + 1][j] - sums[i][j];
            }
        }
        long pairs = 0;
        for (int row = 1; row < n; row++) {
            for (int column = 1; column < n; column++) {
                pairs += equalPairs(plots(row, column, -1, -1), plots(row, column, 1, 1));
                pairs += equalPairs(plots(row, column, -1, 1), plots(row, column, 1, -1));
            }
        }
        System.out.println(pairs);
    }
}
