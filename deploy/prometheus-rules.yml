# Recording and alerting rules for `pdstat serve`. They need a scrape at least every 30 s.
groups:
  - name: perfdata
    rules:
      - record: process:saturation:ratio_rate2m
        expr: clamp_max(rate(process_saturation_seconds_total[2m]), 1)
      - record: process:cpu_use:ratio_rate2m
        expr: rate(process_cpu_seconds_total[2m]) / process_cpu_limit_cores
      - record: process:stopped:ratio_rate2m
        expr: clamp_max(rate(process_stopped_seconds_total[2m]), 1)
      - record: process:gc_pause:ratio_rate2m
        expr: >
          clamp_max(rate(jvm_gc_pause_seconds_total[2m]) or rate(dotnet_gc_pause_time_seconds_total[2m]), 1)
      - record: process:starved:ratio_rate2m
        expr: clamp_max(rate(process_cpu_starved_seconds_total[2m]), 1)
      - record: process:throttled:ratio_rate2m
        expr: clamp_max(rate(process_cpu_quota_exhausted_seconds_total[2m]), 1)
      # An idle process may spend most of its little CPU on GC, which harms nobody, so it has no such share.
      - record: process:gc_cpu:ratio_rate2m
        expr: >
          (rate(jvm_gc_cpu_seconds_total[2m]) or rate(dotnet_gc_cpu_seconds_total[2m]))
          / (rate(process_cpu_seconds_total[2m]) >= 0.05)
      # The emptiest that a collection has left the heap.
      - record: process:heap_floor:ratio_min2m
        expr: >
          sum without (area) (
            min_over_time(jvm_memory_used_after_gc_bytes{area="heap"}[2m]) / jvm_memory_max_bytes
            or min_over_time(dotnet_memory_used_after_gc_bytes{area="heap"}[2m]) / dotnet_memory_max_bytes)
      - record: process:live_set:ratio
        expr: >
          jvm_memory_live_bytes / ignoring (area) jvm_memory_max_bytes{area="heap"}
          or dotnet_memory_live_bytes / ignoring (area) dotnet_memory_max_bytes{area="heap"}
      - record: process:cgroup_memory:ratio
        expr: process_cgroup_memory_used_bytes / process_cgroup_memory_limit_bytes

      - alert: ProcessSaturated
        expr: process:saturation:ratio_rate2m > 0.9
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }} ({{ $labels.pid }}) is at {{ $value | humanizePercentage }} of its peak throughput"
          description: Add replicas or CPU. If it is mostly stopped, enlarge the heap. If it is starved, move it away from its neighbours.
      - alert: CpuThrottled
        expr: process:throttled:ratio_rate2m > 0.25
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }} ({{ $labels.pid }}) runs out of CPU quota {{ $value | humanizePercentage }} of the time"
          description: Raise the container's CPU limit, or add replicas.
      - alert: MemoryNearLimit
        expr: process:cgroup_memory:ratio > 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The container of {{ $labels.service_name }} ({{ $labels.pid }}) uses {{ $value | humanizePercentage }} of its memory limit"
          description: The kernel kills it at the limit. Raise the limit, or lower the heap's maximum.
      - alert: GcCpuShareHigh
        expr: process:gc_cpu:ratio_rate2m > 0.3 and process:cpu_use:ratio_rate2m > 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }} ({{ $labels.pid }}) spends {{ $value | humanizePercentage }} of its CPU on GC"
          description: Enlarge the heap, or allocate less.
      # The end comes within minutes, so this does not wait. Serial and Parallel make only full collections
      # once the old generation, two thirds of the heap, is full.
      - alert: GcDeathSpiral
        expr: >
          process:heap_floor:ratio_min2m > 0.75
          and (process:stopped:ratio_rate2m > 0.5 or process:gc_cpu:ratio_rate2m > 0.5)
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.service_name }} ({{ $labels.pid }}) does little but collect, and its heap stays {{ $value | humanizePercentage }} full"
          description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.
      # Two rises make three rising readings. They must add up to more than the garbage that G1's readings
      # hold. The last line asks for a new height every 5 minutes, which a cache stops reaching once it is full.
      - alert: LiveSetFillingHeap
        expr: >
          process:live_set:ratio > 0.5
          and changes(process:live_set:ratio[1h]) - resets(process:live_set:ratio[1h]) >= 2
          and process:live_set:ratio - min_over_time(process:live_set:ratio[1h]) > 0.1
          and predict_linear(process:live_set:ratio[1h], 4 * 3600) > 1
          and min_over_time(process:live_set:ratio[5m]) > max_over_time(process:live_set:ratio[50m] offset 10m)
        for: 10m
        labels:
          severity: warning
          within: 4h
        annotations: &leak
          summary: "The live set of {{ $labels.service_name }} ({{ $labels.pid }}) takes {{ $value | humanizePercentage }} of its heap, and keeps growing"
          description: It is on course to fill the heap. Take two heap dumps some minutes apart, and compare them.
      # The same for a process that collects its whole heap, and so gives a reading, only every 5 to 25 minutes.
      - alert: LiveSetFillingHeap
        expr: >
          process:live_set:ratio > 0.5
          and changes(process:live_set:ratio[3h]) - resets(process:live_set:ratio[3h]) >= 2
          and process:live_set:ratio - min_over_time(process:live_set:ratio[3h]) > 0.1
          and predict_linear(process:live_set:ratio[3h], 8 * 3600) > 1
          and min_over_time(process:live_set:ratio[5m]) > max_over_time(process:live_set:ratio[150m] offset 30m)
        for: 30m
        labels:
          severity: warning
          within: 8h
        annotations: *leak
      # The same for a leak so slow that ten minutes do not show it.
      - alert: LiveSetFillingHeap
        expr: >
          process:live_set:ratio > 0.5
          and changes(process:live_set:ratio[12h]) - resets(process:live_set:ratio[12h]) >= 2
          and process:live_set:ratio - min_over_time(process:live_set:ratio[12h]) > 0.05
          and predict_linear(process:live_set:ratio[12h], 24 * 3600) > 1
          and predict_linear(process:live_set:ratio[2h], 24 * 3600) > 1
        for: 3h
        labels:
          severity: warning
          within: 24h
        annotations: *leak
