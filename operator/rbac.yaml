# The operator's own rights. docs/security.md says why each is needed.
# No subject names a namespace: kustomize fills it in, and then follows an overlay's own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: numaresources-controller-manager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: numaresources-operator
rules:
  - apiGroups: [nodetopology.openshift.io]
    resources: [numaresourcesoperators, numaresourcesschedulers]
    verbs: [get, list, watch]
  - apiGroups: [nodetopology.openshift.io]
    resources: [numaresourcesoperators/status, numaresourcesschedulers/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [namespaces, nodes, pods]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  - apiGroups: [topology.node.k8s.io]
    resources: [noderesourcetopologies]
    verbs: [get, list, watch, delete]
  - apiGroups: [config.openshift.io]
    resources: [apiservers]
    resourceNames: [cluster]
    verbs: [get, list, watch]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list, watch]
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - noderesourcetopologies.topology.node.k8s.io
      - servicemonitors.monitoring.coreos.com
      - machineconfigpools.machineconfiguration.openshift.io
      - securitycontextconstraints.security.openshift.io
      - apiservers.config.openshift.io
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    resourceNames: [rte, topology-aware-scheduler]
    verbs: [get, create, patch, update, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [numaresources-exporter-own-node]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    resourceNames: [numaresources-scheduler-name]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [resource-topology-exporter-v2]
    verbs: [get, list, watch, create, patch, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: numaresources-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: numaresources-operator
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: numaresources-operator
rules:
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts, services]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: numaresources-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: numaresources-operator
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
