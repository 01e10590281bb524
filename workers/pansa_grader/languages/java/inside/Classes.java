package pansa;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Loads a program's classes from the file that Compiler wrote, which is quicker than a jar. */
final class Classes extends ClassLoader {
    private final Map<String, byte[]> own = new HashMap<>();

    /** The file holds each class's name and then its code, both after four bytes of length. */
    Classes(String path) throws IOException {
        try (FileInputStream file = new FileInputStream(path)) {
            while (file.available() > 0) {
                own.put(new String(piece(file), "UTF-8"), piece(file));
            }
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        byte[] code = own.get(name);
        if (code == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    private static byte[] piece(FileInputStream file) throws IOException {
        return file.readNBytes(ByteBuffer.wrap(file.readNBytes(4)).getInt());
    }
}
