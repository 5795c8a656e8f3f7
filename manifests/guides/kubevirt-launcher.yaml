# A pod shaped like the one that KubeVirt makes for a VM with six dedicated CPUs and 4Gi of huge pages.
# Give it to `kubectl numa capacity -f` to learn how many such VMs fit.
apiVersion: v1
kind: Pod
metadata:
  name: virt-launcher-shape
  labels: {app: vm}
spec:
  schedulerName: topo-aware-scheduler
  initContainers:
    - name: guest-console-log
      image: registry.k8s.io/pause:3.10
      restartPolicy: Always
      resources:
        limits: {cpu: 15m, memory: 60M}
  containers:
    - name: compute
      image: registry.k8s.io/pause:3.10
      resources:
        limits:
          cpu: "6"
          memory: 400Mi
          hugepages-1Gi: 4Gi
          devices.kubevirt.io/kvm: "1"
          devices.kubevirt.io/tun: "1"
