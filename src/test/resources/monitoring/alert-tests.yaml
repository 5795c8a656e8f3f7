# For promtool. Each case lists every alert that fires, just before its own should and just after.
rule_files: [rules.yaml]
tests:
  - name: a healthy, busy cluster with a standby
    interval: 1m
    input_series:
      - &operator {series: 'numa_topology_nodes{state="Ready"}', values: 2+0x90}
      - {series: 'numa_scheduler_condition{type="Available",pod="leader"}', values: 1+0x90}
      - {series: 'numa_scheduler_condition{type="Degraded",pod="leader"}', values: 0+0x90}
      - {series: 'numa_topology_nodes{state="Closed"}', values: 0 1 1 1 0+0x86}
      - {series: 'numa_topology_faults{reason="PolicyNone"}', values: 3+0x90}
      - {series: 'numa_topology_restart_risk_pods', values: 0+0x90}
      - {series: 'numa_topology_restart_killed_pods', values: 0+0x90}
      - {series: 'numa_topology_stranded_devices', values: 0+0x90}
      - {series: 'numa_exporter_writes_total{outcome="failed"}', values: 0+1x90}
      - {series: 'numa_extender_kubelet_refusals_total{reason="OutOf"}', values: 4+0x90}
      - {series: 'numa_extender_binds_total{outcome="bound"}', values: 0+100x90}
      - {series: 'numa_extender_binds_total{outcome="conflict"}', values: 0+5x90}
      - {series: 'numa_extender_request_seconds_bucket{verb="filter",le="0.01"}', values: 0+100x90}
      - {series: 'numa_extender_request_seconds_bucket{verb="filter",le="+Inf"}', values: 0+100x90}
      - {series: 'numa_scheduler_condition{type="Available",pod="standby"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    promql_expr_test:
      - {eval_time: 8m, expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: []}
      - {eval_time: 90m, expr: *firing, exp_samples: []}
  - name: no leader
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_scheduler_condition{type="Available"}', values: 0+0x10}
    promql_expr_test:
      - {eval_time: 4m, expr: *firing, exp_samples: []}
      - {eval_time: 6m, expr: *firing, exp_samples: [{labels: '{alertname="NUMASchedulerUnavailable"}', value: 1}]}
  - name: a refused spec
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_scheduler_condition{type="Degraded"}', values: 1+0x20}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: []}
      - {eval_time: 16m, expr: *firing, exp_samples: [{labels: '{alertname="NUMASchedulerDegraded"}', value: 1}]}
  - name: an operator that cannot watch
    interval: 1m
    input_series:
      - {series: 'numa_topology_nodes{state="Ready"}', values: 2 2 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    promql_expr_test:
      - {eval_time: 10m, expr: *firing, exp_samples: []}
      - {eval_time: 13m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAOperatorDown"}', value: 1}]}
  - name: a closed node
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_topology_nodes{state="Closed"}', values: 1+0x10}
    promql_expr_test:
      - {eval_time: 4m, expr: *firing, exp_samples: []}
      - {eval_time: 6m, expr: *firing, exp_samples: [{labels: '{alertname="NUMANodesClosed"}', value: 1}]}
  - name: two exporters
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_topology_faults{reason="TwoExporters"}', values: 1+0x40}
    promql_expr_test:
      - {eval_time: 29m, expr: *firing, exp_samples: []}
      - {eval_time: 31m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAReportsUnreliable"}', value: 1}]}
  - name: an exporter that is refused
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_exporter_writes_total{outcome="failed"}', values: 0+120x20}
    promql_expr_test:
      - {eval_time: 9m, expr: *firing, exp_samples: []}
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAExporterCannotPublish"}', value: 1}]}
  - name: the first refusal
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_extender_kubelet_refusals_total{reason="OutOf"}', values: 0 0 0 1+0x10}
    promql_expr_test:
      - {eval_time: 2m, expr: *firing, exp_samples: []}
      - {eval_time: 4m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAKubeletRefusedPods"}', value: 1}]}
  - name: a pod at risk
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_topology_restart_risk_pods', values: 1+0x20}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: []}
      - {eval_time: 16m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAPodsAtRestartRisk"}', value: 1}]}
  - name: a killed pod
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_topology_restart_killed_pods', values: 0 0 1+0x5}
    promql_expr_test:
      - {eval_time: 1m, expr: *firing, exp_samples: []}
      - {eval_time: 2m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAPodsKilledByRestart"}', value: 1}]}
  - name: a pod whose reason for waiting changes
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_extender_waiting_pods{reason="CPUS"}', values: 1+0x19 stale}
      - {series: 'numa_extender_waiting_pods{reason="MEMORY"}', values: _x20 1+0x20}
    promql_expr_test:
      - {eval_time: 29m, expr: *firing, exp_samples: []}
      - {eval_time: 31m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAPodsWaiting"}', value: 1}]}
  - name: slow filters
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_extender_request_seconds_bucket{verb="filter",le="0.25"}', values: 0+90x25}
      - {series: 'numa_extender_request_seconds_bucket{verb="filter",le="1"}', values: 0+100x25}
      - {series: 'numa_extender_request_seconds_bucket{verb="filter",le="+Inf"}', values: 0+100x25}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: []}
      - {eval_time: 20m, expr: *firing, exp_samples: [{labels: '{alertname="NUMAExtenderSlow"}', value: 1}]}
  - name: a third of binds in conflict
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_extender_binds_total{outcome="bound"}', values: 0+20x25}
      - {series: 'numa_extender_binds_total{outcome="conflict"}', values: 0+10x25}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: []}
      - {eval_time: 20m, expr: *firing, exp_samples: [{labels: '{alertname="NUMABindConflicts"}', value: 1}]}
  - name: stranded devices
    interval: 1m
    input_series:
      - *operator
      - {series: 'numa_topology_stranded_devices', values: 2+0x70}
    promql_expr_test:
      - {eval_time: 59m, expr: *firing, exp_samples: []}
      - {eval_time: 61m, expr: *firing, exp_samples: [{labels: '{alertname="NUMADevicesStranded"}', value: 1}]}
