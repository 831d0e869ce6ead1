import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Prints "ready" and idles until stdin closes. With -Dmappings=N it first maps its launcher N times. */
public class Idle {
    private static final List<Object> mappings = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        for (int left = Integer.getInteger("mappings", 0); left > 0; left--) {
            try (RandomAccessFile file = new RandomAccessFile("/proc/self/exe", "r")) {
                mappings.add(file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, 1));
            }
        }
        System.out.println("ready");
        while (System.in.read() >= 0) { /* idle */ }
    }
}
