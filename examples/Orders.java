import java.util.concurrent.locks.LockSupport;

/** A stand-in for a service, to try pdstat on: it makes garbage for a minute, and keeps its latest orders. */
public class Orders {
    private static volatile byte[] scratch;

    public static void main(String[] args) {
        byte[][] latest = new byte[40_000][];
        long end = System.nanoTime() + 60_000_000_000L;
        for (int order = 0; System.nanoTime() < end; order++) {
            for (int line = 0; line < 10; line++) scratch = new byte[1000];
            latest[order % latest.length] = new byte[1000];
            if (order % 20 == 0) LockSupport.parkNanos(1_000_000);
        }
    }
}
