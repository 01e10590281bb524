package pansa;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Does what javac and most programs do, so that the JVM can archive the classes that it takes. */
public final class Rehearsal {
    public static void main(String[] args) throws Exception {
        Compiler.main(args);
        new Classes("/dev/null").loadClass("pansa.Launcher").getMethod("launch", String.class);
        Rehearsal.class.getMethod("readAndWrite").invoke(null);
    }

    public static void readAndWrite() throws Exception {
        Scanner scanner = new Scanner("1 2.5 word\n");
        String line = new BufferedReader(new StringReader("3")).readLine();
        int number = Integer.parseInt(new StringTokenizer(line).nextToken());
        List<Integer> values = new ArrayList<>(List.of(scanner.nextInt(), number));
        values.sort(Comparator.comparingInt(value -> -value));
        Map<Integer, BigInteger> counts = new TreeMap<>();
        counts.merge(new PriorityQueue<>(values).poll(), BigInteger.ONE, BigInteger::add);
        String joined = values.stream().map(String::valueOf).collect(Collectors.joining(" "));
        PrintWriter output = new PrintWriter(System.out);
        output.printf("%d %.2f %s%n", counts.size(), scanner.nextDouble(), scanner.next() + joined);
        output.flush();
    }
}
