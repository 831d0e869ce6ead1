# promtool test rules deploy/prometheus-rules-test.yml
rule_files: [prometheus-rules.yml]
evaluation_interval: 30s
tests:
  - name: pauses saturate a process at 70% CPU use
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Serial"}', values: 0+42x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Serial"}', values: 0+16.8x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Serial"}', values: 0+16.8x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Serial"}', values: 0+16.8x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Serial"}', values: 2+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Serial",area="heap"}', values: 50+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Serial",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Serial"}', value: 98}]
    alert_rule_test:
      - {alertname: ProcessSaturated, eval_time: 9m, exp_alerts: []}
      - alertname: ProcessSaturated
        eval_time: 12m
        exp_alerts:
          - exp_labels: {pid: "7", name: Serial, severity: warning}
            exp_annotations:
              summary: Serial (7) uses or pauses away 98% of its CPU limit
              description: Add replicas or CPU. If pauses are the larger part, enlarge the heap.
      - {alertname: GcCpuShareHigh, eval_time: 14m, exp_alerts: []}
      - alertname: GcCpuShareHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pid: "7", name: Serial, severity: warning}
            exp_annotations:
              summary: Serial (7) spends 40% of its CPU on GC
              description: Enlarge the heap, or allocate less.
      - {alertname: GcDeathSpiral, eval_time: 20m, exp_alerts: []}

  - name: a spent quota saturates a process that seldom pauses
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Quota"}', values: 0+15x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Quota"}', values: 0+3x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Quota"}', values: 0+1.5x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Quota"}', values: 0+3x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Quota"}', values: 0.5+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Quota",area="heap"}', values: 50+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Quota",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Quota"}', value: 100}]
    alert_rule_test:
      - alertname: ProcessSaturated
        eval_time: 12m
        exp_alerts:
          - exp_labels: {pid: "7", name: Quota, severity: warning}
            exp_annotations:
              summary: Quota (7) uses or pauses away 100% of its CPU limit
              description: Add replicas or CPU. If pauses are the larger part, enlarge the heap.
      - {alertname: GcCpuShareHigh, eval_time: 20m, exp_alerts: []}
      - {alertname: GcDeathSpiral, eval_time: 20m, exp_alerts: []}

  - name: an idle process with a full heap alarms nobody
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Idle"}', values: 0+0.3x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Idle"}', values: 0+0.27x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Idle"}', values: 0+0.27x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Idle"}', values: 0+0.27x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Idle"}', values: 3+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Idle",area="heap"}', values: 95+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Idle",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Idle"}', value: 1}]
    alert_rule_test:
      - {alertname: ProcessSaturated, eval_time: 20m, exp_alerts: []}
      - {alertname: GcCpuShareHigh, eval_time: 20m, exp_alerts: []}
      - {alertname: GcDeathSpiral, eval_time: 20m, exp_alerts: []}

  - name: one collector thread on a large host is a death spiral
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Leak"}', values: 0+30x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Leak"}', values: 0+28.5x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Leak"}', values: 0+28.5x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Leak"}', values: 0+28.5x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Leak"}', values: 16+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Leak",area="heap"}', values: 98+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Leak",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Leak"}', value: 95}]
    alert_rule_test:
      - {alertname: GcDeathSpiral, eval_time: 2m, exp_alerts: []}
      - alertname: GcDeathSpiral
        eval_time: 4m
        exp_alerts:
          - exp_labels: {pid: "7", name: Leak, severity: critical}
            exp_annotations:
              summary: Leak (7) spends 95% of its CPU on GC, and its heap stays full
              description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.

  - name: so is a concurrent collector that never rests
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Concurrent"}', values: 0+60x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Concurrent"}', values: 0+48x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Concurrent"}', values: 0+0x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Concurrent"}', values: 0+0x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Concurrent"}', values: 4+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Concurrent",area="heap"}', values: 95+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Concurrent",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Concurrent"}', value: 50}]
    alert_rule_test:
      - alertname: GcDeathSpiral
        eval_time: 4m
        exp_alerts:
          - exp_labels: {pid: "7", name: Concurrent, severity: critical}
            exp_annotations:
              summary: Concurrent (7) spends 80% of its CPU on GC, and its heap stays full
              description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.
      - {alertname: ProcessSaturated, eval_time: 20m, exp_alerts: []}

  - name: heavy GC that frees the heap is none
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Garbage"}', values: 0+60x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Garbage"}', values: 0+48x60}
      - {series: 'jvm_gc_pause_seconds_total{pid="7",name="Garbage"}', values: 0+24x60}
      - {series: 'jvm_gc_pause_cpu_seconds_total{pid="7",name="Garbage"}', values: 0+48x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Garbage"}', values: 2+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Garbage",area="heap"}', values: 30+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Garbage",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: [{labels: '{pid="7",name="Garbage"}', value: 100}]
    alert_rule_test:
      - {alertname: GcDeathSpiral, eval_time: 20m, exp_alerts: []}
      - alertname: GcCpuShareHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pid: "7", name: Garbage, severity: warning}
            exp_annotations:
              summary: Garbage (7) spends 80% of its CPU on GC
              description: Enlarge the heap, or allocate less.

  - name: without a pause total there is no saturation
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",name="Unknown"}', values: 0+60x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",name="Unknown"}', values: 0+0x60}
      - {series: 'process_cpu_limit_cores{pid="7",name="Unknown"}', values: 2+0x60}
      - {series: 'jvm_memory_used_bytes{pid="7",name="Unknown",area="heap"}', values: 30+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",name="Unknown",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: round(100 * process:saturation:ratio_rate2m)
        eval_time: 5m
        exp_samples: []
    alert_rule_test:
      - {alertname: ProcessSaturated, eval_time: 20m, exp_alerts: []}
