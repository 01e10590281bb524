// The recurrence, remembered, and 100,000 calls deep.
import java.util.Scanner;

public class DeepRecursion {
    static final int MODULUS = 9901;
    static final Integer[] known = new Integer[100_001];

    static int ways(int rows) {
        if (rows < 2) return 2 * rows + 1;
        if (known[rows] == null) known[rows] = (2 * ways(rows - 1) + ways(rows - 2)) % MODULUS;
        return known[rows];
    }

    public static void main(String[] args) {
        System.out.println(ways(new Scanner(System.in).nextInt()));
    }
}
