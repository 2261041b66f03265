import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * Runs the class that its first argument names on one input after another. Each gets the classes
 * loaded afresh, and so their static fields too. src/language/family/warm/mod.rs describes what it
 * reads and writes.
 */
public final class GradekitWarm {
    private static final int MOST_THREADS = 256;
    private static final InputStream REQUESTS = System.in;
    private static final PrintStream REPLIES = System.out;
    private static final ThreadGroup PROGRAMS_THREADS = new ThreadGroup("main");
    private static volatile boolean hasCrashed;

    private GradekitWarm() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String[] folders = System.getProperty("java.class.path").split(File.pathSeparator);
        URL[] classPath = new URL[folders.length];
        for (int i = 0; i < folders.length; i++) {
            classPath[i] = new File(folders[i]).toURI().toURL();
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> hasCrashed = true);
        int ownFiles = new File(".").list().length;

        reply(new byte[0]);
        while (true) {
            byte[] output = run(classPath, args[0], readRequest());
            if (PROGRAMS_THREADS.activeCount() > 0 || new File(".").list().length != ownFiles) {
                giveUp();
            }
            reply(hasCrashed ? null : output);
        }
    }

    private static byte[] run(URL[] classPath, String mainClass, byte[] input)
            throws IOException, InterruptedException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        System.setIn(new ByteArrayInputStream(input));
        // The JVM's own is buffered in this way, and nothing flushes it at the end.
        System.setOut(new PrintStream(new BufferedOutputStream(printed), true, encoding));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        hasCrashed = false;
        try (Loader loader = new Loader(classPath)) {
            Thread main = new Thread(PROGRAMS_THREADS, () -> callMain(loader, mainClass), "main");
            main.setContextClassLoader(loader);
            main.start();
            awaitThreads();
        }
        return printed.toByteArray();
    }

    private static void callMain(ClassLoader loader, String mainClass) {
        try {
            Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
        } catch (ReflectiveOperationException failure) {
            hasCrashed = true;
        }
    }

    /** A program ends with its last thread that is no daemon. */
    private static void awaitThreads() throws InterruptedException {
        Thread[] threads = new Thread[MOST_THREADS];
        boolean hasWaited = true;
        while (hasWaited) {
            hasWaited = false;
            int count = PROGRAMS_THREADS.enumerate(threads);
            for (int i = 0; i < count; i++) {
                if (!threads[i].isDaemon()) {
                    threads[i].join();
                    hasWaited = true;
                }
            }
        }
    }

    private static byte[] readRequest() throws IOException {
        int length = 0;
        for (int digit = REQUESTS.read(); digit != '\n'; digit = REQUESTS.read()) {
            if (digit < 0) {
                giveUp();
            }
            length = length * 10 + digit - '0';
        }
        return REQUESTS.readNBytes(length);
    }

    private static void reply(byte[] output) throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        String heading = output == null ? "-" : Integer.toString(output.length);
        message.write(heading.getBytes(StandardCharsets.US_ASCII));
        message.write('\n');
        if (output != null) {
            message.write(output);
        }
        message.writeTo(REPLIES);
        REPLIES.flush();
    }

    private static void giveUp() {
        Runtime.getRuntime().halt(0);
    }

    private static final class Loader extends URLClassLoader {
        Loader(URL[] classPath) {
            super(classPath, ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            // The descriptors carry our messages, and not the program's input and output.
            if (name.equals("java.io.FileDescriptor")) {
                giveUp();
            }
            return super.loadClass(name, resolve);
        }
    }
}
