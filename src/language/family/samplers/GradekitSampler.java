import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs the class that its first argument names, and samples the stacks of its busy threads.
 * src/language/sampling.rs describes what it writes.
 */
public final class GradekitSampler {
    private static final long CPU_NANOS = 1_000_000_000;
    private static final long CPU_NANOS_APART = 10_000_000;
    private static final long PAUSE_MILLIS = 4;
    private static final int DEEPEST = 64;

    private GradekitSampler() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> program = Class.forName(args[0], false, ClassLoader.getSystemClassLoader());
        Method main = program.getMethod("main", String[].class);
        main.setAccessible(true);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Map<Long, Long> sampledAt = new HashMap<>();
        for (long id : threads.getAllThreadIds()) {
            sampledAt.put(id, threads.getThreadCpuTime(id));
        }
        Thread sampler = new Thread(() -> sample(threads, sampledAt));
        sampler.setDaemon(true);
        sampler.start();
        main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }

    /** {@code sampledAt} has each thread's CPU time at its last sample. */
    private static void sample(ThreadMXBean threads, Map<Long, Long> sampledAt) {
        try (OutputStream out = new FileOutputStream("gradekit_samples")) {
            long spent = 0;
            while (spent < CPU_NANOS) {
                Thread.sleep(PAUSE_MILLIS);
                for (long id : threads.getAllThreadIds()) {
                    long now = threads.getThreadCpuTime(id);
                    long since = now - sampledAt.getOrDefault(id, 0L);
                    if (since >= CPU_NANOS_APART) {
                        sampledAt.put(id, now);
                        spent += since;
                        write(threads.getThreadInfo(id, DEEPEST), out);
                    }
                }
            }
        } catch (IOException | InterruptedException failure) {
            failure.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void write(ThreadInfo thread, OutputStream out) throws IOException {
        if (thread == null) {
            return;
        }
        StringBuilder text = new StringBuilder("Safepoint\n");
        for (StackTraceElement frame : thread.getStackTrace()) {
            // A frame has no folder, and a library's file may be named as one of the program's.
            boolean isLibrary = frame.getModuleName() != null || frame.getClassName().startsWith("kotlin.");
            text.append("  File \"").append(isLibrary ? "" : frame.getFileName());
            text.append("\", line ").append(Math.max(frame.getLineNumber(), 0)).append('\n');
        }
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }
}
