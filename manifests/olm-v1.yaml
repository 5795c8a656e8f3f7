# For OLM v1, after olm/0-namespace.yaml. Set the image to the one that `make push` prints.
apiVersion: olm.operatorframework.io/v1
kind: ClusterCatalog
metadata:
  name: numaresources
spec:
  source:
    type: Image
    image:
      ref: registry.example.com/team/numaresources-operator-catalog:latest
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: numaresources-installer
  namespace: openshift-numaresources
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: numaresources-installer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: numaresources-installer, namespace: openshift-numaresources}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata:
  name: numaresources-operator
spec:
  namespace: openshift-numaresources
  serviceAccount:
    name: numaresources-installer
  source:
    sourceType: Catalog
    catalog:
      packageName: numaresources-operator
      channels: [stable]
      # OpenShift's own catalog has a package of the same name.
      selector:
        matchLabels:
          olm.operatorframework.io/metadata.name: numaresources
