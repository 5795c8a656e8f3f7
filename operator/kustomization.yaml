# kubectl apply --server-side -k operator
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: numaresources
resources:
  - ../crds
  - namespace.yaml
  - rbac.yaml
  - rbac-exporter.yaml
  - rbac-scheduler.yaml
  - metrics-reader.yaml
  - deployment.yaml
configurations:
  - image-fields.yaml
