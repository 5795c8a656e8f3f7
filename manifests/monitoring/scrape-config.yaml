# For a Prometheus that runs in the cluster without the Prometheus Operator. With it, the operator makes a ServiceMonitor.
# Either way, Prometheus needs the rights in ../samples/prometheus-access.yaml.
scrape_configs:
  - job_name: numaresources
    scheme: https
    authorization:
      credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
    tls_config:
      # Each pod signs its own certificate unless one is mounted. To verify that one, see docs/metrics.md.
      insecure_skip_verify: true
    kubernetes_sd_configs:
      - role: endpoints
        namespaces:
          names: [numaresources]
    relabel_configs:
      - source_labels: [__meta_kubernetes_service_label_numaresources_io_metrics, __meta_kubernetes_endpoint_port_name]
        regex: .+;metrics-port
        action: keep
      - source_labels: [__meta_kubernetes_service_label_numaresources_io_metrics]
        target_label: job
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: pod
