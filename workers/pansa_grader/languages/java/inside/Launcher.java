package pansa;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a program's main method on a large stack, and names the exception that ends any thread.
 *
 * <p>It uses no lambda and joins no strings with +, as the first of either is slow to set up.
 */
public final class Launcher extends Thread implements Thread.UncaughtExceptionHandler {
    // The sandbox takes this name to mean that the memory limit was reached. It is made ahead,
    // because nothing can be allocated by then.
    private static final byte[] OUT_OF_MEMORY = "MemoryError\n".getBytes();
    private static final Class<?> HEAP_IS_FULL = OutOfMemoryError.class;
    private static final int MOST_CAUSES = 10; // they may form a circle

    private final FileOutputStream note;
    private final String[] words;

    /**
     * Takes these words, between NULs: the stack's bytes, the path of the sandbox's note, the path
     * of the program's classes, the main class, and its arguments.
     */
    public static void launch(String joined) {
        try {
            Launcher launcher = new Launcher(joined.split("\0", -1));
            Thread.setDefaultUncaughtExceptionHandler(launcher);
            launcher.start();
        } catch (Throwable error) { // or else a program that never ran would seem to succeed
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private Launcher(String[] words) throws IOException {
        super(null, null, "main", Long.parseLong(words[0]));
        this.note = new FileOutputStream(words[1]);
        this.words = words;
    }

    @Override
    public void run() {
        try {
            ClassLoader classes = new Classes(words[2]);
            setContextClassLoader(classes);
            Method main = Class.forName(words[3], true, classes).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(words, 4, words.length));
        } catch (InvocationTargetException wrapped) {
            uncaughtException(this, wrapped.getCause());
        } catch (Throwable error) {
            uncaughtException(this, error);
        }
    }

    /** Ends the program, which plain Java would let pass for a success unless `main` threw. */
    @Override
    public synchronized void uncaughtException(Thread thread, Throwable error) {
        try {
            note.write(comesOfFullHeap(error) ? OUT_OF_MEMORY : noteOn(thread, error));
            System.out.flush();
            System.err.print("Exception in thread \"".concat(thread.getName()).concat("\" "));
            Throwable cause = error;
            for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
                dropOwnFrames(cause);
                cause = cause.getCause();
            }
            error.printStackTrace();
        } catch (IOException closedByTheProgram) {
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** A Future, or the program's own handler, may have wrapped the error in another. */
    private static boolean comesOfFullHeap(Throwable error) {
        for (int depth = 0; error != null && depth < MOST_CAUSES; depth++) {
            if (HEAP_IS_FULL.isInstance(error)) {
                return true;
            }
            error = error.getCause();
        }
        return false;
    }

    private byte[] noteOn(Thread thread, Throwable error) {
        boolean isWrapped =
                error instanceof ExceptionInInitializerError && error.getCause() != null;
        Throwable cause = isWrapped ? error.getCause() : error;
        // Another thread's stack has the size that the program gave it, not the memory limit.
        if (cause instanceof StackOverflowError && thread == this) {
            return OUT_OF_MEMORY;
        }
        return cause.getClass().getSimpleName().concat("\n").getBytes();
    }

    private static void dropOwnFrames(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int count = frames.length;
        if (count > 0 && frames[count - 1].getClassName().equals(Launcher.class.getName())) {
            do {
                count--;
            } while (count > 0 && frames[count - 1].getModuleName() != null);
            error.setStackTrace(Arrays.copyOf(frames, count));
        }
    }
}
