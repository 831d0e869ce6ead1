// Troubled HABIT MEGABYTES keeps that much alive, prints "ready", and repeats a habit until its input ends.
//   replace    replaces the live data as fast as it can
//   leak       replaces it at a moderate pace, and keeps some more for ever
//   hoard      keeps ever more outside the heap
//   explicit   calls GC.Collect
//   large      allocates arrays of 100 to 600 KiB
//   compute    computes on one core
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

sealed class Link { public Link Next; public long Value; }

static class Troubled
{
    const int ChainsInAMegabyte = 256;
    static readonly Random Random = new Random(1);
    static readonly List<Link> Leaked = new List<Link>();
    static Link[] live;
    static volatile object sink;

    static Link Chain()
    {
        Link head = null;
        for (int i = 0; i < 128; i++) head = new Link { Next = head, Value = i };
        return head;
    }

    static void Replace(int chains)
    {
        for (int i = 0; i < chains; i++) live[Random.Next(live.Length)] = Chain();
    }

    static void Step(string habit)
    {
        switch (habit)
        {
        case "replace": Replace(1); break;
        case "leak":
            Replace(200);
            for (int i = 0; i < 6; i++) Leaked.Add(Chain());
            Thread.Sleep(10);
            break;
        case "hoard":
            Marshal.Copy(new byte[50000], 0, Marshal.AllocHGlobal(50000), 50000);
            Thread.Sleep(2);
            break;
        case "explicit": GC.Collect(); Thread.Sleep(200); break;
        case "large": sink = new byte[Random.Next(100, 600) << 10]; Thread.Sleep(2); break;
        case "compute": Random.Next(); break;
        default: throw new ArgumentException(habit);
        }
    }

    static void Main(string[] words)
    {
        live = new Link[int.Parse(words[1]) * ChainsInAMegabyte];
        for (int i = 0; i < live.Length; i++) live[i] = Chain();
        new Thread(() => { while (true) Step(words[0]); }) { IsBackground = true }.Start();
        Console.WriteLine("ready");
        Console.In.ReadToEnd();
    }
}
