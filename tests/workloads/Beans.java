import com.sun.management.UnixOperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * An agent for any JVM that tells what the management beans say. It listens on loopback, writes the port to the file
 * that its option names, and answers each line with one of JSON. The line "exit" ends the JVM.
 */
public class Beans {
    private static String json(Object value) {
        if (!(value instanceof Map)) return value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
        StringJoiner members = new StringJoiner(",", "{", "}");
        ((Map<?, ?>) value).forEach((key, member) -> members.add(json(key) + ":" + json(member)));
        return members.toString();
    }

    private static Map<Object, Object> object(Object... keysAndValues) {
        Map<Object, Object> members = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) members.put(keysAndValues[i], keysAndValues[i + 1]);
        return members;
    }

    private static Map<Object, Object> usage(MemoryUsage usage) {
        return object("used", usage.getUsed(), "committed", usage.getCommitted(), "max", usage.getMax());
    }

    private static Object report() {
        Map<Object, Object> pools = object(), collectors = object(), allocated = object();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            Map<Object, Object> sizes = usage(pool.getUsage());
            sizes.put("is_heap", pool.getType() == MemoryType.HEAP);
            pools.put(pool.getName(), sizes);
        }
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            Map<Object, Object> after = object();
            com.sun.management.GcInfo last = ((com.sun.management.GarbageCollectorMXBean) bean).getLastGcInfo();
            if (last != null) last.getMemoryUsageAfterGc().forEach((pool, usage) -> after.put(pool, usage.getUsed()));
            collectors.put(bean.getName(), object("count", bean.getCollectionCount(), "seconds", bean.getCollectionTime() / 1e3,
                    "last_end", last == null ? 0 : last.getEndTime(), "after", after));
        }
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (long id : threads.getAllThreadIds()) allocated.put(Long.toString(id), threads.getThreadAllocatedBytes(id));
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return object("pools", pools, "collectors", collectors, "allocated", allocated,
                "heap", usage(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage()),
                "nonheap", usage(ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage()),
                "threads", threads.getThreadCount(), "daemon_threads", threads.getDaemonThreadCount(),
                "peak_threads", threads.getPeakThreadCount(), "started_threads", threads.getTotalStartedThreadCount(),
                "classes", classes.getLoadedClassCount(), "classes_loaded", classes.getTotalLoadedClassCount(),
                "classes_unloaded", classes.getUnloadedClassCount(),
                "compilation_seconds", ManagementFactory.getCompilationMXBean().getTotalCompilationTime() / 1e3,
                "cpu_seconds", system.getProcessCpuTime() / 1e9, "processors", system.getAvailableProcessors(),
                "open_descriptors", system.getOpenFileDescriptorCount(), "max_descriptors", system.getMaxFileDescriptorCount(),
                "vm_name", System.getProperty("java.vm.name"), "vendor", System.getProperty("java.vm.vendor"),
                "version", System.getProperty("java.runtime.version"),
                "started", ManagementFactory.getRuntimeMXBean().getStartTime() / 1e3,
                "uptime", ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
    }

    private static void answer(ServerSocket server) {
        try (Socket client = server.accept()) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream()));
            PrintStream answers = new PrintStream(client.getOutputStream(), true);
            client.setTcpNoDelay(true);
            for (String line; (line = lines.readLine()) != null; answers.println(json(report()))) {
                if (line.equals("exit")) Runtime.getRuntime().halt(0);
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public static void premain(String portFile) throws IOException {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Files.write(Paths.get(portFile), (server.getLocalPort() + "\n").getBytes());
        Thread thread = new Thread(() -> answer(server), "beans");
        thread.setDaemon(true);
        thread.start();
    }
}
