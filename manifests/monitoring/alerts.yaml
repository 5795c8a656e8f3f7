# For the Prometheus Operator. For a plain Prometheus, save what is under `spec` as a rule file.
# docs/troubleshooting.md has a section for each alert.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: numaresources
spec:
  groups:
    - name: numaresources
      rules:
        - alert: NUMASchedulerUnavailable
          expr: max(numa_scheduler_condition{type="Available"}) == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No NUMA-aware scheduler can bind pods.
            description: The condition Available of NUMAResourcesScheduler gives the cause.
        - alert: NUMASchedulerDegraded
          expr: max(numa_scheduler_condition{type="Degraded"}) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The scheduler is not running as its spec asks.
            description: The condition Degraded of NUMAResourcesScheduler gives the cause and the fix.
        - alert: NUMAOperatorDown
          # The gauge is NaN while the operator cannot watch the cluster.
          expr: absent(numa_topology_nodes >= 0)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The NUMA resources operator is down, is not scraped, or cannot watch the cluster.
            description: Status and most other NUMA alerts are out of date. Scheduling goes on.
        - alert: NUMANodesClosed
          expr: max(numa_topology_nodes{state="Closed"}) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Nodes take no aligned pods, as their topology reports cannot be used.
            description: "{{ $value }} node(s) are closed. kubectl numa nodes gives the cause and the fix for each."
        - alert: NUMAReportsUnreliable
          expr: max by (reason) (numa_topology_faults{reason=~"TwoExporters|ConfigurationUnreadable|ReportOutdated"}) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Pods may wait needlessly on nodes with imperfect topology reports.
            description: "{{ $value }} node(s) have the fault {{ $labels.reason }}. kubectl numa nodes gives the fix."
        - alert: NUMAExporterCannotPublish
          expr: sum(rate(numa_exporter_writes_total{outcome="failed"}[5m])) > 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The API server keeps refusing a topology exporter's reports.
            description: The exporter's log has the server's answer.
        - alert: NUMAKubeletRefusedPods
          expr: sum by (reason) (increase(numa_extender_kubelet_refusals_total[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: A kubelet refused a pod that the NUMA-aware scheduler had bound.
            description: The reason was {{ $labels.reason }}. kubectl numa nodes names the node and the pod.
        - alert: NUMAPodsAtRestartRisk
          expr: max(numa_topology_restart_risk_pods) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A kubelet restart or a reboot would kill running pods.
            description: "{{ $value }} pod(s) are at risk. The condition RestartSafe names them."
        - alert: NUMAPodsKilledByRestart
          expr: max(numa_topology_restart_killed_pods) > 0
          labels: {severity: critical}
          annotations:
            summary: A kubelet restart killed running pods, which may show as Succeeded.
            description: "{{ $value }} pod(s) were killed. status.topology.killedByRestart names them."
        - alert: NUMAPodsWaiting
          expr: sum(numa_extender_waiting_pods) > 0
          for: 30m
          labels: {severity: info}
          annotations:
            summary: Pods have been waiting for a node that can align them.
            description: "{{ $value }} pod(s) wait. kubectl numa explain POD says what would help."
        - alert: NUMAExtenderSlow
          expr: histogram_quantile(0.99, sum by (le) (rate(numa_extender_request_seconds_bucket{verb="filter"}[5m]))) > 0.25
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The extender is slow to filter nodes, which holds up the scheduler's whole queue.
            description: One call in a hundred takes over {{ $value | humanizeDuration }}.
        - alert: NUMABindConflicts
          expr: sum(rate(numa_extender_binds_total{outcome="conflict"}[10m])) / sum(rate(numa_extender_binds_total[10m])) > 0.2
          for: 15m
          labels: {severity: info}
          annotations:
            summary: Pods often lose their room between being filtered and being bound.
            description: "{{ $value | humanizePercentage }} of binds are called off and tried again."
        - alert: NUMADevicesStranded
          expr: max(numa_topology_stranded_devices) > 0
          for: 1h
          labels: {severity: info}
          annotations:
            summary: Devices are idle in NUMA zones that have no CPUs or memory left.
            description: "{{ $value }} device(s) are out of reach. kubectl numa nodes shows where."
