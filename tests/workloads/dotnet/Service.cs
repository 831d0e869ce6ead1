// A service that reports its own figures. It answers each command on stdin with one line of JSON.
//   report               does nothing else
//   collect GENERATION   one blocking collection
//   background           one background collection, waited for, after a blocking one
//   start-background     starts one
//   live MEGABYTES       keeps about that much alive
//   churn MILLISECONDS   serves requests on this thread
//   serve THREADS RATE   serves RATE requests a second, or as many as it can if that is 0
//   stop                 stops serving
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Runtime;
using System.Threading;

sealed class Node { public Node Next; public byte[] Data; }

static class Service
{
    static readonly Node[] Cache = new Node[20000];
    static readonly List<Thread> Workers = new List<Thread>();
    static readonly Stopwatch Age = Stopwatch.StartNew();
    static Node live;
    static volatile bool stopping;
    static long requests, sink, allocatedByWorkers;

    // The reference assemblies of .NET 6 lack it.
    static readonly Func<TimeSpan> Paused = typeof(GC).GetMethod("GetTotalPauseDuration")?.CreateDelegate<Func<TimeSpan>>();

    static void Request(Random random)
    {
        Node head = null;
        for (int i = 0; i < 200; i++) head = new Node { Next = i % 10 == 0 ? null : head, Data = new byte[64] };
        Cache[random.Next(Cache.Length)] = head;
        long x = 1;
        for (int i = 0; i < 2000; i++) x = x * 6364136223846793005L + i;
        if (x == 42) sink = x;
        Interlocked.Increment(ref requests);
    }

    static void Serve(int seed, double rate)
    {
        var random = new Random(seed);
        var clock = Stopwatch.StartNew();
        for (long done = 0; !stopping;)
        {
            // Requests gather, since waking for each would make it cost more than it does at the peak.
            if (rate > 0 && done >= clock.Elapsed.TotalSeconds * rate) { Thread.Sleep(20); continue; }
            Request(random);
            done++;
        }
        Interlocked.Add(ref allocatedByWorkers, GC.GetAllocatedBytesForCurrentThread());
    }

    static void Start(int threads, double rate)
    {
        for (int i = 0; i < threads; i++)
        {
            int seed = i;
            Workers.Add(new Thread(() => Serve(seed, rate / threads)) { Name = "service" });
            Workers[^1].Start();
        }
    }

    static void Stop()
    {
        stopping = true;
        foreach (Thread worker in Workers) worker.Join();
        Workers.Clear();
        stopping = false;
    }

    // The runtime may choose to block instead, as it always does if it is not concurrent.
    static void CollectInBackground()
    {
        for (int attempt = 0; attempt < 3; attempt++)
        {
            GC.Collect(2);  // waits for one that is running
            long before = GC.GetGCMemoryInfo(GCKind.FullBlocking).Index;
            GC.Collect(2, GCCollectionMode.Forced, false);
            while (GC.GetGCMemoryInfo(GCKind.FullBlocking).Index == before)
            {
                if (GC.GetGCMemoryInfo(GCKind.Background).Index > before) return;
                Thread.Sleep(1);
            }
        }
    }

    static string Figures()
    {
        GCMemoryInfo info = GC.GetGCMemoryInfo();
        var sizes = new List<long>();
        foreach (GCGenerationInfo generation in info.GenerationInfo) sizes.Add(generation.SizeAfterBytes);
        return $@"{{""pid"":{Environment.ProcessId},""version"":""{Environment.Version}""," +
            $@"""server"":{(GCSettings.IsServerGC ? "true" : "false")},""pause_us"":{(Paused == null ? -1 : Paused().Ticks / 10)}," +
            $@"""counts"":[{GC.CollectionCount(0)},{GC.CollectionCount(1)},{GC.CollectionCount(2)}]," +
            $@"""last_generation"":{info.Generation},""last_concurrent"":{(info.Concurrent ? "true" : "false")}," +
            $@"""last_pauses_us"":[{info.PauseDurations[0].Ticks / 10},{info.PauseDurations[1].Ticks / 10}]," +
            $@"""heap"":{info.HeapSizeBytes},""free"":{info.FragmentedBytes},""committed"":{info.TotalCommittedBytes}," +
            $@"""limit"":{info.TotalAvailableMemoryBytes},""sizes"":[{string.Join(",", sizes)}]," +
            $@"""allocated"":{allocatedByWorkers + GC.GetAllocatedBytesForCurrentThread()}," +
            $@"""seconds"":{Age.Elapsed.TotalSeconds}," +
            $@"""requests"":{Interlocked.Read(ref requests)}}}";
    }

    static void Main()
    {
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split(' ');
            int number = words.Length > 1 ? int.Parse(words[1]) : 0;
            switch (words[0])
            {
            case "collect": GC.Collect(number); break;
            case "background": CollectInBackground(); break;
            case "start-background": GC.Collect(2, GCCollectionMode.Forced, false); break;
            case "live":
                live = null;
                for (long i = 0; i < number * (1L << 20) / 64; i++) live = new Node { Next = live, Data = new byte[8] };
                break;
            case "churn":
                var random = new Random(1);
                for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < number;) Request(random);
                break;
            case "serve": Start(number, double.Parse(words[2], CultureInfo.InvariantCulture)); break;
            case "stop": Stop(); break;
            }
            Console.WriteLine(Figures());
        }
        Stop();
    }
}
