import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread that allocates at a steady rate, and can be held without ending. It prints "ready", and then answers each
 * command with "done".
 *
 * <pre>
 * go MB_A_SECOND BYTES  allocate arrays of that size; one in 16 replaces one that is kept
 * hold                  stop allocating
 * keep MB BYTES         hold that much in arrays of that size
 * gc                    System.gc()
 * stacks                take all threads' stacks, which stops the world without a collection
 * </pre>
 */
public class Allocator {
    private static final Object turn = new Object();
    private static byte[][] kept = new byte[1][];
    private static long bytesPerSecond, since, allocated, arrays;
    private static int arrayBytes;
    private static volatile Object sink;

    /** Time that was lost is not made up for beyond a moment, so a busy machine causes no burst of collections. */
    private static void catchUp() {
        long due = (long) ((System.nanoTime() - since) / 1e9 * bytesPerSecond);
        for (allocated = Math.max(allocated, due - bytesPerSecond / 100 - arrayBytes); allocated < due; allocated += arrayBytes) {
            byte[] array = new byte[arrayBytes];
            sink = array;
            if (++arrays % 16 == 0) kept[(int) (arrays / 16 % kept.length)] = array;
        }
    }

    private static void obey(String[] words) {
        switch (words[0]) {
            case "go":
                bytesPerSecond = Long.parseLong(words[1]) << 20;
                arrayBytes = Integer.parseInt(words[2]);
                since = System.nanoTime();
                allocated = 0;
                break;
            case "hold": bytesPerSecond = 0; break;
            case "keep":
                kept = new byte[Math.max(1, (Integer.parseInt(words[1]) << 20) / Integer.parseInt(words[2]))][];
                for (int i = 0; i < kept.length; i++) kept[i] = new byte[Integer.parseInt(words[2])];
                break;
            case "gc": System.gc(); break;
            case "stacks": sink = Thread.getAllStackTraces(); break;
            default: throw new IllegalArgumentException(words[0]);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (; ; LockSupport.parkNanos(2000000)) {
                synchronized (turn) { catchUp(); }
            }
        }, "allocator");
        worker.setDaemon(true);
        worker.start();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line; (line = commands.readLine()) != null; System.out.println("done")) {
            synchronized (turn) { obey(line.split(" ")); }
        }
    }
}
