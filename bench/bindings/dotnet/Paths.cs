// The C# side of ../run.
using System.Diagnostics;
using PathShm;

using var cache = Cache.Attach(args[0]);
Options options = new() { Profile = args.ElementAtOrDefault(2) };
uint[][] pairs = [.. Console.In.ReadToEnd().TrimEnd().Split('\n')
    .Select(line => line.Split(' ').Select(uint.Parse).ToArray())];
var buffer = new uint[4096];
double best = double.PositiveInfinity, seconds = double.Parse(args[1]);
long nodes = 0, allocated = 0;
for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds;)
{
    long before = GC.GetAllocatedBytesForCurrentThread(), began = Stopwatch.GetTimestamp();
    nodes = 0;
    foreach (uint[] pair in pairs) nodes += cache.Path(pair[0], pair[1], buffer, options).Length;
    best = Math.Min(best, Stopwatch.GetElapsedTime(began).TotalSeconds);
    allocated = GC.GetAllocatedBytesForCurrentThread() - before;
}
Console.WriteLine($"{best} {nodes} {allocated}");
