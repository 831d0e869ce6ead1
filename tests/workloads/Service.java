import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A service for tests that takes commands on stdin and answers each with one line, once it is done.
 * It prints "ready" first and ends with stdin. Needs Java 8 or later.
 *
 * <pre>
 * keep MB             hold that much live data, which requests keep replacing
 * tangle BITS         hold a list of 2^BITS nodes in random order, which takes long to mark
 * serve THREADS RATE  answer RATE requests a second from now on (0: flat out); no threads: rest
 * think MICROS        make each request also compute for that long
 * batch MILLIS        when idle, let requests gather for that long (2 at first)
 * served              the number of requests answered so far
 * rate                the requests a second that were answered since this was last asked
 * gc                  System.gc()
 * park N              start N threads that do nothing
 * flicker RATE        from now on, start RATE short-lived threads a second
 * spin MS NAME        burn that much CPU in a thread of that name, which then stays
 * beans               what the management beans say, as JSON
 * </pre>
 */
public class Service {
    private static final int CHAIN = 1024; // nodes of 32 bytes or so
    private static final AtomicLong served = new AtomicLong();
    private static final List<Thread> servers = new ArrayList<>();
    private static volatile Node[] live = new Node[1];
    private static volatile boolean serving;
    private static volatile long thinkNanos;
    private static volatile long batchNanos = 2000000;
    private static volatile Object sink;
    private static long lastRateAt, lastRateServed;

    private static final class Node {
        Node next;
        long first, second;

        Node(Node next) { this.next = next; }
    }

    private static Node chain() {
        Node head = null;
        for (int i = 0; i < CHAIN; i++) head = new Node(head);
        return head;
    }

    private static Node tangle(int bits) {
        Node[] nodes = new Node[1 << bits];
        for (int i = 0; i < nodes.length; i++) nodes[i] = new Node(null);
        // This recurrence visits every index before it repeats.
        for (int i = 0; i < nodes.length; i++) nodes[i].next = nodes[(i * 1664525 + 1013904223) & (nodes.length - 1)];
        return nodes[0];
    }

    /** Makes garbage, and replaces a piece of the live data so that some of it gets old. */
    private static void answer(long request) {
        for (int i = 0; i < 7; i++) sink = chain();
        Node[] data = live;
        data[(int) (request % data.length)] = chain();
        for (long began = System.nanoTime(); System.nanoTime() - began < thinkNanos; ) sink = null;
    }

    /** Requests arrive on a schedule, so those that a pause delays are answered after it. */
    private static void serve(double rate) {
        long start = System.nanoTime();
        for (long done = 0; serving; ) {
            if (rate > 0 && done >= (System.nanoTime() - start) * rate / 1e9) {
                LockSupport.parkNanos(batchNanos);
            } else {
                answer(served.incrementAndGet());
                done++;
            }
        }
    }

    private static Thread start(String name, Runnable job) {
        Thread thread = new Thread(null, job, name, 256 * 1024);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void park() {
        while (true) LockSupport.park();
    }

    private static void setServers(int threads, double rate) throws InterruptedException {
        serving = false;
        for (Thread server : servers) server.join();
        servers.clear();
        serving = true;
        for (int i = 0; i < threads; i++) servers.add(start("server", () -> serve(rate / threads)));
    }

    private static double rate() {
        long now = System.nanoTime(), count = served.get();
        double rate = (count - lastRateServed) * 1e9 / (now - lastRateAt);
        lastRateAt = now;
        lastRateServed = count;
        return rate;
    }

    private static void spin(long millis, String name) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        start(name, () -> {
            while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < millis * 1000000) sink = null;
            done.countDown();
            park();
        });
        done.await();
    }

    private static void flicker(long rate) {
        while (true) {
            start("brief", () -> LockSupport.parkNanos(20000000));
            LockSupport.parkNanos(1000000000 / rate);
        }
    }

    private static String usage(MemoryUsage usage) {
        return String.format(Locale.ROOT, "{\"used\":%d,\"committed\":%d,\"max\":%d}",
                usage.getUsed(), usage.getCommitted(), usage.getMax());
    }

    private static String beans() {
        List<String> pools = new ArrayList<>();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            pools.add("\"" + pool.getName() + "\":" + usage(pool.getUsage()));
        }
        List<String> collectors = new ArrayList<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            collectors.add("\"" + bean.getName() + "\":{\"count\":" + bean.getCollectionCount()
                    + ",\"millis\":" + bean.getCollectionTime() + "}");
        }
        return "{\"pools\":{" + String.join(",", pools) + "},\"collectors\":{" + String.join(",", collectors)
                + "},\"heap\":" + usage(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage())
                + ",\"threads\":" + ManagementFactory.getThreadMXBean().getThreadCount()
                + ",\"classes\":" + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()
                + ",\"runtime\":\"" + System.getProperty("java.runtime.name")
                + "\",\"vendor\":\"" + System.getProperty("java.vm.vendor")
                + "\",\"version\":\"" + System.getProperty("java.runtime.version")
                + "\",\"started\":" + ManagementFactory.getRuntimeMXBean().getStartTime() + "}";
    }

    private static Object obey(String[] words) throws InterruptedException {
        int number = words.length > 1 ? Integer.parseInt(words[1]) : 0;
        switch (words[0]) {
            case "keep":
                Node[] data = new Node[Math.max(1, number * 32)];
                for (int i = 0; i < data.length; i++) data[i] = chain();
                live = data;
                break;
            case "tangle": live = new Node[] {tangle(number)}; break;
            case "serve": setServers(number, Double.parseDouble(words[2])); break;
            case "think": thinkNanos = number * 1000L; break;
            case "batch": batchNanos = number * 1000000L; break;
            case "served": return served.get();
            case "rate": return rate();
            case "gc": System.gc(); break;
            case "park": for (int i = 0; i < number; i++) start("parked", Service::park); break;
            case "flicker": start("flicker", () -> flicker(number)); break;
            case "spin": spin(number, words[2]); break;
            case "beans": return beans();
            default: throw new IllegalArgumentException(words[0]);
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = commands.readLine()) != null; ) System.out.println(obey(line.split(" ", 3)));
    }
}
