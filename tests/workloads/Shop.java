import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/**
 * A servlet that renders a page of made-up products. Its parameters say what else a request does:
 *
 * <pre>
 * items=N   render that many products (200 without it), of some 300 bytes of garbage each
 * leak=N    keep N bytes for ever
 * cache=MB  put 4 KiB into a cache of that size, which drops its oldest entries
 * huge=KB   allocate one array of that size, and drop it
 * gc=1      call System.gc()
 * </pre>
 */
public class Shop extends HttpServlet {
    private static final int ENTRY_BYTES = 4096;
    private static final Queue<byte[]> leaked = new ConcurrentLinkedQueue<>();
    private static final LinkedHashMap<Long, byte[]> cache = new LinkedHashMap<>();
    private static final AtomicLong requests = new AtomicLong();
    private static volatile Object sink;

    private static int number(HttpServletRequest request, String name, int otherwise) {
        String value = request.getParameter(name);
        return value == null ? otherwise : Integer.parseInt(value);
    }

    private static void remember(long key, int megabytes) {
        byte[] entry = new byte[ENTRY_BYTES];
        synchronized (cache) {
            cache.put(key, entry);
            while (cache.size() > megabytes * (1L << 20) / ENTRY_BYTES) cache.remove(cache.keySet().iterator().next());
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        long serial = requests.incrementAndGet();
        Map<String, Long> prices = new HashMap<>();
        for (int i = number(request, "items", 200); i > 0; i--) prices.put("product-" + (serial + i), serial * i);
        sink = prices.toString();
        if (number(request, "leak", 0) > 0) leaked.add(new byte[number(request, "leak", 0)]);
        if (number(request, "cache", 0) > 0) remember(serial, number(request, "cache", 0));
        if (number(request, "huge", 0) > 0) sink = new byte[number(request, "huge", 0) << 10];
        if (number(request, "gc", 0) > 0) System.gc();
        response.getWriter().println(prices.size() + " products");
    }
}
