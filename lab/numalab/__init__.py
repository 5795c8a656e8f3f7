"""The lab: a real Kubernetes cluster on synthetic NUMA hardware."""
