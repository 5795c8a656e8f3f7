# The written part of the bundle's ClusterServiceVersion. `make bundle` adds the version, the Deployment, the rights,
# the owned CRDs with their descriptors, the examples, the icon and the related images.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Seamless Upgrades
    categories: OpenShift Optional,Application Runtime
    description: Places pods on nodes where one NUMA zone can hold them.
    # Not disconnected: the default scheduler image follows the cluster's version, so no list here can name it.
    features.operators.openshift.io/disconnected: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "true"
    features.operators.openshift.io/tls-profiles: "true"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    features.operators.openshift.io/cnf: "false"
    features.operators.openshift.io/cni: "false"
    features.operators.openshift.io/csi: "false"
    operatorframework.io/suggested-namespace: openshift-numaresources
    operatorframework.io/suggested-namespace-template: >-
      {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "openshift-numaresources",
      "annotations": {"workload.openshift.io/allowed": "management"},
      "labels": {"pod-security.kubernetes.io/enforce": "privileged",
      "security.openshift.io/scc.podSecurityLabelSync": "false"}}}
spec:
  displayName: NUMA Resources Operator
  description: |
    Runs a scheduler that binds a pod only where the kubelet's topology manager will admit it, and an exporter on
    each node that reports what is free in each NUMA zone.

    Create a `NUMAResourcesOperator` and a `NUMAResourcesScheduler`; empty specs work. Then give pods
    `schedulerName: topo-aware-scheduler`. The exporter mounts host paths, so the namespace must allow the Pod Security
    level `privileged`.

    It takes the resources of OpenShift's numaresources-operator unchanged, and cannot be installed beside it.
  keywords: [numa, scheduler, topology, telco, hpc]
  maturity: alpha
  minKubeVersion: 1.29.0
  provider:
    name: numaresources-operator project
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
