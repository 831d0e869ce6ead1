# Recording and alerting rules for `pdstat serve`. They need a scrape at least every 30 s.
groups:
  - name: perfdata
    rules:
      - record: process:cpu_use:ratio_rate2m
        expr: rate(process_cpu_seconds_total[2m]) / process_cpu_limit_cores
      - record: process:gc_cpu:ratio_rate2m
        expr: rate(jvm_gc_cpu_seconds_total[2m]) / (rate(process_cpu_seconds_total[2m]) > 0)
      - record: process:gc_pause:ratio_rate2m
        expr: clamp_max(rate(jvm_gc_pause_seconds_total[2m]), 1)
      # The share of time paused, plus the CPU used outside pauses as a share of the limit.
      - record: process:paused_or_busy:ratio_rate2m
        expr: >
          process:gc_pause:ratio_rate2m + process:cpu_use:ratio_rate2m
          - rate(jvm_gc_pause_cpu_seconds_total[2m]) / process_cpu_limit_cores
      # The larger of that and plain CPU use.
      - record: process:saturation:ratio_rate2m
        expr: >
          clamp_max(
            (process:cpu_use:ratio_rate2m > process:paused_or_busy:ratio_rate2m)
            or process:paused_or_busy:ratio_rate2m, 1)
      # The emptiest that the heap has been: close to what collections cannot free.
      - record: process:heap_floor:ratio_min2m
        expr: >
          sum without (area) (
            min_over_time(jvm_memory_used_bytes{area="heap"}[2m]) / jvm_memory_max_bytes{area="heap"})

      - alert: ProcessSaturated
        expr: process:saturation:ratio_rate2m > 0.9
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} ({{ $labels.pid }}) uses or pauses away {{ $value | humanizePercentage }} of its CPU limit"
          description: Add replicas or CPU. If pauses are the larger part, enlarge the heap.
      # An idle process may spend most of its little CPU on GC, which harms nobody.
      - alert: GcCpuShareHigh
        expr: process:gc_cpu:ratio_rate2m > 0.3 and process:cpu_use:ratio_rate2m > 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} ({{ $labels.pid }}) spends {{ $value | humanizePercentage }} of its CPU on GC"
          description: Enlarge the heap, or allocate less.
      # A single-threaded collector fills one core whatever the limit, and is paused all the while.
      - alert: GcDeathSpiral
        expr: >
          process:gc_cpu:ratio_rate2m > 0.7
          and process:heap_floor:ratio_min2m > 0.85
          and (process:gc_pause:ratio_rate2m > 0.5 or process:cpu_use:ratio_rate2m > 0.2)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }} ({{ $labels.pid }}) spends {{ $value | humanizePercentage }} of its CPU on GC, and its heap stays full"
          description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.
