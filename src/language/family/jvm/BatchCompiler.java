import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
 * Compiles many programs in one JVM, from standard input to standard output.
 *
 * <p>Sources and classes exist only in memory and the search paths are empty, so no program sees
 * another. No annotation processor runs. A program that fails is left to plain javac.
 */
final class BatchCompiler {
    private static final List<String> OPTIONS = List.of("-proc:none", "-nowarn");

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager platform = compiler.getStandardFileManager(null, null, null);
        platform.setLocation(StandardLocation.CLASS_PATH, List.of());
        platform.setLocation(StandardLocation.SOURCE_PATH, List.of());
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
        for (int programs = in.readInt(); programs > 0; programs--) {
            List<JavaFileObject> sources = new ArrayList<>();
            for (int files = in.readInt(); files > 0; files--) {
                sources.add(source(readText(in), readText(in)));
            }
            Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
            JavaFileManager memory = inMemory(platform, classes);
            if (!compiler.getTask(Writer.nullWriter(), memory, null, OPTIONS, null, sources).call()) {
                classes.clear();
            }
            out.writeInt(classes.size());
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                write(out, compiled.getKey().getBytes(StandardCharsets.UTF_8));
                write(out, compiled.getValue().toByteArray());
            }
            out.flush();
        }
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static JavaFileObject source(String name, String text) {
        return new SimpleJavaFileObject(URI.create("memory:///" + name), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    private static JavaFileManager inMemory(JavaFileManager platform, Map<String, ByteArrayOutputStream> classes) {
        return new ForwardingJavaFileManager<JavaFileManager>(platform) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:///output.class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
