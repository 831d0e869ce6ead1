import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * Troubled HABIT MEGABYTES keeps that much alive, prints "ready", and repeats a habit until its input ends.
 * Needs Java 8 or later.
 *
 * <pre>
 * sessions   serves requests, each of which leaves a session that lives for a while
 * cache      serves requests from a map whose entries are now and then replaced
 * trees      builds and walks large trees, one at a time
 * churn      replaces the live data at a moderate pace
 * leak       churns, and keeps some more for ever
 * hoard      keeps ever more, and makes no garbage
 * explicit   calls System.gc()
 * humongous  allocates arrays of 600 KiB
 * classes    loads classes and drops them
 * loop       runs a counted loop, while another thread makes garbage
 * dumps      takes thread dumps
 * compute    computes on one core
 * rest       does nothing
 * </pre>
 */
public class Troubled {
    private static final int CHAIN = 128, CHAINS_IN_A_MEGABYTE = 256;
    private static final Random random = new Random(1);
    private static final List<Object> leaked = new ArrayList<>();
    private static Node[] live;
    private static volatile Object sink;
    private static volatile long total;

    private static final class Node {
        Node left, right;
        long value;

        Node(Node left, Node right) {
            this.left = left;
            this.right = right;
        }
    }

    private interface Step {
        void take(int turn) throws Exception;
    }

    private static Node chain(int length) {
        Node head = null;
        for (int i = 0; i < length; i++) head = new Node(head, null);
        return head;
    }

    private static Node tree(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
    }

    private static long walk(Node node) {
        return node == null ? 0 : mix(node.value, 30) + walk(node.left) + walk(node.right);
    }

    private static long mix(long value, int rounds) {
        for (int i = 0; i < rounds; i++) value = (value ^ (value >>> 29)) * 6364136223846793005L + i;
        return value;
    }

    private static void rest(long millis) { LockSupport.parkNanos(millis * 1000000); }

    private static void churn() {
        for (int i = 0; i < 200; i++) live[random.nextInt(live.length)] = chain(CHAIN);
        rest(10);
    }

    private static void keepMore(int chains) {
        for (int i = 0; i < chains; i++) leaked.add(chain(CHAIN));
    }

    private static Step sessions() {
        Node[] open = new Node[1024];
        return turn -> {
            open[turn % open.length] = chain(64);
            sink = new byte[4096];
            total = mix(turn, 4000);
        };
    }

    private static Step cache() {
        Map<Integer, String> map = new HashMap<>();
        return turn -> {
            StringBuilder page = new StringBuilder();
            for (int i = 0; i < 20; i++) page.append(map.get(random.nextInt(40000))).append(turn);
            map.put(random.nextInt(40000), page.substring(page.length() - 24));
            total = mix(page.toString().hashCode(), 1000);
        };
    }

    private static Step classes() throws Exception {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        try (InputStream file = Troubled.class.getResourceAsStream("Troubled.class")) {
            for (int next; (next = file.read()) >= 0; ) code.write(next);
        }
        return turn -> {
            sink = new ClassLoader() {{ defineClass("Troubled", code.toByteArray(), 0, code.size()); }};
            if (turn % 4 == 0) rest(1);
        };
    }

    private static void repeat(Step step) {
        Thread thread = new Thread(() -> {
            try {
                for (int turn = 0; ; turn = (turn + 1) & Integer.MAX_VALUE) step.take(turn);
            } catch (Exception error) {
                throw new IllegalStateException(error);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static void parkDeep(int depth) {
        if (depth > 0) parkDeep(depth - 1);
        LockSupport.park();
    }

    private static Step habit(String name) throws Exception {
        switch (name) {
            case "sessions": return sessions();
            case "cache": return cache();
            case "trees": return turn -> total = walk(tree(16));
            case "churn": return turn -> churn();
            case "leak": return turn -> { churn(); keepMore(6); };
            case "hoard": return turn -> { keepMore(40); rest(10); };
            case "explicit": return turn -> { System.gc(); rest(200); };
            case "humongous": return turn -> { sink = new byte[600 << 10]; rest(2); };
            case "classes": return classes();
            case "loop":
                for (int i = 0; i < 20000; i++) total = mix(i, 100);
                repeat(turn -> { sink = new byte[100000]; rest(1); });
                return turn -> total = mix(turn, 60000000);
            case "dumps":
                for (int i = 0; i < 50; i++) repeat(turn -> parkDeep(300));
                return turn -> { sink = Thread.getAllStackTraces(); rest(20); };
            case "compute": return turn -> total = mix(turn, 1000);
            case "rest": return turn -> rest(1000);
            default: throw new IllegalArgumentException(name);
        }
    }

    public static void main(String[] args) throws Exception {
        live = new Node[Math.max(1, Integer.parseInt(args[1]) * CHAINS_IN_A_MEGABYTE)];
        for (int i = 0; i < live.length; i++) live[i] = chain(CHAIN);
        System.gc(); // the live data is old from the start, as in a service that has run for a while
        repeat(habit(args[0]));
        System.out.println("ready");
        while (System.in.read() >= 0) continue;
    }
}
