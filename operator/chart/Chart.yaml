# `make dist` adds the version, the image, the CRDs, and files/operator.yaml, which is what operator/ renders.
apiVersion: v2
name: numaresources-operator
description: Runs a scheduler that binds a pod only where the kubelet's topology manager will admit it.
type: application
version: 0.0.0
kubeVersion: ">=1.29.0-0"
keywords: [numa, scheduler, topology, telco, hpc]
