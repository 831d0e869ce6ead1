# promtool test rules deploy/prometheus-rules-test.yml
rule_files: [prometheus-rules.yml]
evaluation_interval: 30s
tests:
  - name: pauses saturate a process at 70% CPU use
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",service_name="shop"}', values: 0+42x60}
      - {series: 'process_cpu_limit_cores{pid="7",service_name="shop"}', values: 2+0x60}
      - {series: 'process_saturation_seconds_total{pid="7",service_name="shop"}', values: 0+29.4x60}
      - {series: 'process_stopped_seconds_total{pid="7",service_name="shop"}', values: 0+16.8x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",service_name="shop"}', values: 0+16.8x60}
      - {series: 'jvm_memory_used_after_gc_bytes{pid="7",service_name="shop",area="heap"}', values: 50+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",service_name="shop",area="heap"}', values: 100+0x60}
    alert_rule_test:
      - {alertname: ProcessSaturated, eval_time: 9m, exp_alerts: []}
      - alertname: ProcessSaturated
        eval_time: 12m
        exp_alerts:
          - exp_labels: {pid: "7", service_name: shop, severity: warning}
            exp_annotations:
              summary: shop (7) is at 98% of its peak throughput
              description: Add replicas or CPU. If it is mostly stopped, enlarge the heap. If it is starved, move it away from its neighbours.
      - {alertname: GcCpuShareHigh, eval_time: 14m, exp_alerts: []}
      - alertname: GcCpuShareHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pid: "7", service_name: shop, severity: warning}
            exp_annotations:
              summary: shop (7) spends 40% of its CPU on GC
              description: Enlarge the heap, or allocate less.
      - {alertname: GcDeathSpiral, eval_time: 20m, exp_alerts: []}

  - name: an idle process has no GC share, and no alert though its heap is full
    interval: 30s
    input_series:
      - {series: 'process_cpu_seconds_total{pid="7",service_name="shop"}', values: 0+0.1x60}
      - {series: 'process_cpu_limit_cores{pid="7",service_name="shop"}', values: 0.01+0x60}
      - {series: 'process_stopped_seconds_total{pid="7",service_name="shop"}', values: 0+0.05x60}
      - {series: 'jvm_gc_cpu_seconds_total{pid="7",service_name="shop"}', values: 0+0.095x60}
      - {series: 'jvm_memory_used_after_gc_bytes{pid="7",service_name="shop",area="heap"}', values: 95+0x60}
      - {series: 'jvm_memory_max_bytes{pid="7",service_name="shop",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - {expr: 'process:gc_cpu:ratio_rate2m or ALERTS', eval_time: 20m, exp_samples: []}

  - name: a container that runs out of quota and is near its memory limit
    interval: 30s
    input_series:
      - {series: 'process_cpu_quota_exhausted_seconds_total{pid="7",service_name="shop"}', values: 0+9x60}
      - {series: 'process_cpu_quota_exhausted_seconds_total{pid="8",service_name="calm"}', values: 0+3x60}
      - {series: 'process_cgroup_memory_used_bytes{pid="7",service_name="shop"}', values: 95+0x60}
      - {series: 'process_cgroup_memory_limit_bytes{pid="7",service_name="shop"}', values: 100+0x60}
      - {series: 'process_cgroup_memory_used_bytes{pid="8",service_name="calm"}', values: 85+0x60}
      - {series: 'process_cgroup_memory_limit_bytes{pid="8",service_name="calm"}', values: 100+0x60}
    alert_rule_test:
      - {alertname: CpuThrottled, eval_time: 14m, exp_alerts: []}
      - alertname: CpuThrottled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pid: "7", service_name: shop, severity: warning}
            exp_annotations:
              summary: shop (7) runs out of CPU quota 30% of the time
              description: Raise the container's CPU limit, or add replicas.
      - {alertname: MemoryNearLimit, eval_time: 4m, exp_alerts: []}
      - alertname: MemoryNearLimit
        eval_time: 6m
        exp_alerts:
          - exp_labels: {pid: "7", service_name: shop, severity: warning}
            exp_annotations:
              summary: The container of shop (7) uses 95% of its memory limit
              description: The kernel kills it at the limit. Raise the limit, or lower the heap's maximum.

  - name: a death spiral shows within two minutes, by stops or by a concurrent collector's CPU
    interval: 30s
    input_series:
      - {series: 'process_stopped_seconds_total{pid="7",service_name="clr"}', values: 0+0x20 27+27x20}
      - {series: 'dotnet_memory_used_after_gc_bytes{pid="7",service_name="clr",area="heap"}', values: 90+0x40}
      - {series: 'dotnet_memory_max_bytes{pid="7",service_name="clr",area="heap"}', values: 100+0x40}
      - {series: 'process_cpu_seconds_total{pid="8",service_name="zgc"}', values: 0+30x40}
      - {series: 'jvm_gc_cpu_seconds_total{pid="8",service_name="zgc"}', values: 0+0x20 27+27x20}
      - {series: 'jvm_memory_used_after_gc_bytes{pid="8",service_name="zgc",area="heap"}', values: 95+0x40}
      - {series: 'jvm_memory_max_bytes{pid="8",service_name="zgc",area="heap"}', values: 100+0x40}
    alert_rule_test:
      - {alertname: GcDeathSpiral, eval_time: 10m, exp_alerts: []}
      - alertname: GcDeathSpiral
        eval_time: 11m30s
        exp_alerts:
          - exp_labels: {pid: "7", service_name: clr, severity: critical}
            exp_annotations:
              summary: clr (7) does little but collect, and its heap stays 90% full
              description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.
          - exp_labels: {pid: "8", service_name: zgc, severity: critical}
            exp_annotations:
              summary: zgc (8) does little but collect, and its heap stays 95% full
              description: Collections free almost nothing. Take a heap dump, then restart it with a larger heap.

  - name: a leak alerts, but neither two readings nor a cache that has levelled off do
    interval: 1m
    input_series:
      - {series: 'dotnet_memory_live_bytes{pid="7",service_name="leak"}', values: 20+1x60}
      - {series: 'dotnet_memory_max_bytes{pid="7",service_name="leak",area="heap"}', values: 100+0x60}
      - {series: 'jvm_memory_live_bytes{pid="8",service_name="step"}', values: 20+0x20 80+0x40}
      - {series: 'jvm_memory_max_bytes{pid="8",service_name="step",area="heap"}', values: 100+0x60}
      - {series: 'jvm_memory_live_bytes{pid="9",service_name="cache"}', values: 10+5x8 60+0x52}
      - {series: 'jvm_memory_max_bytes{pid="9",service_name="cache",area="heap"}', values: 100+0x60}
    promql_expr_test:
      - expr: count by (service_name) (max_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 60m
        exp_samples: [{labels: '{service_name="leak"}', value: 1}]
    alert_rule_test:
      - {alertname: LiveSetFillingHeap, eval_time: 40m, exp_alerts: []}
      - alertname: LiveSetFillingHeap
        eval_time: 42m
        exp_alerts:
          - exp_labels: {pid: "7", service_name: leak, severity: warning, within: 4h}
            exp_annotations:
              summary: The live set of leak (7) takes 62% of its heap, and keeps growing
              description: It is on course to fill the heap. Take two heap dumps some minutes apart, and compare them.

  - name: a leak with a reading every 15 minutes alerts in time, but not a cache that fills in an old process
    interval: 1m
    input_series:
      - series: 'jvm_memory_live_bytes{pid="7",service_name="leak"}'
        values: 35x14 40x14 45x14 50x14 55x14 60x14 65x14 70x14 75x14
      - {series: 'jvm_memory_max_bytes{pid="7",service_name="leak",area="heap"}', values: 100x134}
      - {series: 'jvm_memory_live_bytes{pid="8",service_name="cache"}', values: 30x59 50+10x3 80x70}
      - {series: 'jvm_memory_max_bytes{pid="8",service_name="cache",area="heap"}', values: 100x134}
    promql_expr_test:
      - expr: count by (service_name) (ALERTS{alertstate="firing"})
        eval_time: 95m
        exp_samples: [{labels: '{service_name="leak"}', value: 1}]
      - expr: count by (service_name) (max_over_time(ALERTS{alertstate="firing"}[3h]))
        eval_time: 134m
        exp_samples: [{labels: '{service_name="leak"}', value: 1}]

  - name: a slow leak alerts hours ahead
    interval: 4m
    input_series:
      - {series: 'jvm_memory_live_bytes{pid="7",service_name="slow"}', values: 600+2x80}
      - {series: 'jvm_memory_max_bytes{pid="7",service_name="slow",area="heap"}', values: 1000+0x80}
    promql_expr_test:
      - expr: count by (within) (ALERTS{alertstate="firing"})
        eval_time: 300m
        exp_samples: [{labels: '{within="24h"}', value: 1}]
