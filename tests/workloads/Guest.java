/** Loads the native library that its argument names, prints "ready" and idles until stdin closes. */
public class Guest {
    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        System.out.println("ready");
        while (System.in.read() >= 0) { /* idle */ }
    }
}
