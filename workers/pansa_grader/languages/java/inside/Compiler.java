package pansa;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Runs javac on the files 0.java, 1.java and so on, given their folder and their number.
 *
 * <p>Invariant: javac sees those sources and the JDK's classes, and nothing else. No file's name
 * reaches its options, it runs no processor or plugin, and it writes no file.
 *
 * <p>The output is a line for each fact, with tabs between its fields: "error", the file, the
 * position and the message; or "main", the file and a class that can be started. Then come an empty
 * line and, if there was no error, the classes in the form that Classes reads.
 */
public final class Compiler implements TaskListener {
    private static final List<String> OPTIONS =
            List.of("-proc:none", "-implicit:none", "-g", "-nowarn", "-XDstringConcat=inline");

    private final List<JavaFileObject> sources = new ArrayList<>();
    private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    private final StringBuilder report = new StringBuilder();
    private JavacTask task;

    public static void main(String[] args) throws IOException {
        Compiler compiler = new Compiler();
        for (int number = 0; number < Integer.parseInt(args[1]); number++) {
            compiler.sources.add(new Source(args[0], number));
        }
        boolean succeeded = compiler.compile();
        System.out.write((compiler.report + "\n").getBytes(UTF_8));
        if (succeeded) {
            System.out.write(compiler.packedClasses());
        }
        System.out.flush();
    }

    private boolean compile() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        StandardJavaFileManager files = javac.getStandardFileManager(found, Locale.ROOT, UTF_8);
        files.setLocation(StandardLocation.CLASS_PATH, List.of());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
        Writer unread = Writer.nullWriter();
        task = (JavacTask) javac.getTask(unread, inMemory(files), found, OPTIONS, null, sources);
        task.addTaskListener(this);
        boolean succeeded = task.call();
        for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics()) {
            if (each.getKind() == Diagnostic.Kind.ERROR) {
                int file = numberOf(each.getSource());
                String message = each.getMessage(Locale.ROOT).replace('\n', '\t');
                report.append("error\t" + file + "\t" + each.getPosition() + "\t" + message + "\n");
            }
        }
        if (!succeeded && report.indexOf("error\t") < 0) {
            throw new IllegalStateException("javac ran out of stack or heap");
        }
        return succeeded;
    }

    @Override
    public void started(TaskEvent event) {
        TypeElement type = event.getTypeElement();
        if (event.getKind() == TaskEvent.Kind.ANALYZE && type != null) {
            findMains(type, numberOf(event.getSourceFile()));
        }
    }

    /** javac wraps the sources that it is given, so each carries its number in its address. */
    private static int numberOf(FileObject file) {
        return file == null ? -1 : file.toUri().getPort();
    }

    private void findMains(TypeElement type, int file) {
        for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
            if (isMain(method)) {
                CharSequence name = task.getElements().getBinaryName(type);
                boolean isPublic = type.getModifiers().contains(Modifier.PUBLIC);
                report.append("main\t" + file + "\t" + name + "\t" + isPublic + "\n");
            }
        }
        for (TypeElement inner : ElementFilter.typesIn(type.getEnclosedElements())) {
            findMains(inner, file);
        }
    }

    private static boolean isMain(ExecutableElement method) {
        return method.getSimpleName().contentEquals("main")
                && method.getModifiers().containsAll(Set.of(Modifier.PUBLIC, Modifier.STATIC))
                && method.getReturnType().getKind() == TypeKind.VOID
                && method.getParameters().size() == 1
                && method.getParameters().get(0).asType().toString()
                        .matches("java\\.lang\\.String(\\[]|\\.\\.\\.)");
    }

    private JavaFileManager inMemory(StandardJavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("memory:/output"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        classes.put(name, new ByteArrayOutputStream());
                        return classes.get(name);
                    }
                };
            }
        };
    }

    private byte[] packedClasses() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream packed = new DataOutputStream(bytes);
        for (Map.Entry<String, ByteArrayOutputStream> each : classes.entrySet()) {
            byte[] name = each.getKey().getBytes(UTF_8);
            for (byte[] piece : List.of(name, each.getValue().toByteArray())) {
                packed.writeInt(piece.length);
                packed.write(piece);
            }
        }
        return bytes.toByteArray();
    }

    /** A source whose public class may have any name. */
    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        /** The file's first line is the name that stack traces give it, as a URI's path. */
        Source(String folder, int number) throws IOException {
            this(number, Files.readString(Path.of(folder, number + ".java")).split("\n", 2));
        }

        private Source(int number, String[] nameAndText) {
            super(URI.create("source://file:" + number + "/" + nameAndText[0]), Kind.SOURCE);
            text = nameAndText[1];
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info") || super.isNameCompatible(name, kind);
        }
    }
}
