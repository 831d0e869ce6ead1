// Causes minor, major and concurrent collections, prints its counts of them, and waits for its input to end.
using System;

class Churn {
    static void Main() {
        var kept = new byte[200000][];
        var random = new Random(1);
        for (int made = 1; made <= 8000000; made++) {
            var bytes = new byte[random.Next(200)];
            if (made % 8 == 0) {
                kept[random.Next(kept.Length)] = bytes;
            }
            if (made % 2000000 == 0) {
                GC.Collect();
            }
        }
        Console.WriteLine("done " + GC.GetTotalMemory(false));
        Console.In.ReadToEnd();
        GC.KeepAlive(kept);
    }
}
