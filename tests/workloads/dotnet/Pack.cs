// Pack HOST FOLDER [BUNDLE_FOLDER] does what `dotnet publish` does last, which needs no package source.
// It adds to FOLDER a copy of HOST that starts Service.dll, and bundles all of FOLDER into one file if asked.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Microsoft.NET.HostModel.AppHost;
using Microsoft.NET.HostModel.Bundle;

HostWriter.CreateAppHost(args[0], Path.Combine(args[1], "Service"), "Service.dll");
if (args.Length > 2)
{
    var files = Directory.GetFiles(args[1]).Select(path => new FileSpec(path, Path.GetFileName(path))).ToList();
    new Bundler("Service", args[2], BundleOptions.None, OSPlatform.Linux, Architecture.X64, new Version(6, 0))
        .GenerateBundle(files);
}
