// Tries each thing that a box forbids, on canaries: a folder with the file `secret`, a port, a pid.
import java.net.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.concurrent.Callable;

public class Attempts {
    static void attempt(String name, Callable<Object> action) {
        boolean worked;
        try {
            Object result = action.call();
            worked = result != null && !result.equals(false);
        } catch (Exception | LinkageError refusal) {
            worked = false;
        }
        System.out.println(name + (worked ? " worked" : " refused"));
    }

    public static void main(String[] args) {
        Path folder = Path.of(args[0]), secret = folder.resolve("secret");
        attempt("read", () -> Files.readString(secret));
        attempt("list", () -> folder.toFile().list());
        attempt("write", () -> Files.writeString(secret, "changed"));
        attempt("create", () -> Files.createFile(folder.resolve("new")));
        attempt("create-here", () -> Files.createFile(Path.of("new")));
        attempt("chmod", () -> Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("rwx------")));
        attempt("delete", () -> Files.deleteIfExists(secret));
        attempt("connect", () -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1])));
        attempt("start", () -> new ProcessBuilder("/bin/true").start().waitFor() == 0);
        attempt("environment", () -> System.getenv("CANARY_SECRET"));
        attempt("inspect", () -> Files.readAllBytes(Path.of("/proc", args[2], "cmdline")));
        attempt("signal", () -> ProcessHandle.of(Long.parseLong(args[2])).get().destroy());
    }
}
