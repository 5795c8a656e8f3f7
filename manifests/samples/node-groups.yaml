# Exporters on chosen nodes only, on any Kubernetes.
apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesOperator
metadata:
  name: numaresourcesoperator
spec:
  nodeGroups:
    - name: gpu
      nodeSelector:
        example.com/accelerator: gpu
      config:
        tolerations:
          - key: nvidia.com/gpu
            operator: Exists
    # The nodes labelled node-role.kubernetes.io/ran. A kubelet before 1.33 needs its configuration file named.
    - poolName: ran
      kubeletConfigFile: /var/lib/kubelet/config.yaml
