// Reduces only at the end, by when a long has overflowed.
import java.util.Scanner;

public class LongOverflows {
    public static void main(String[] args) {
        long before = 1, ways = 3;
        for (int rows = new Scanner(System.in).nextInt(); rows > 1; rows--) {
            long next = 2 * ways + before;
            before = ways;
            ways = next;
        }
        System.out.println(ways % 9901);
    }
}
