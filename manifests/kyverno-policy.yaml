# For a server without MutatingAdmissionPolicy: gives the pods of labelled namespaces to the NUMA-aware scheduler.
# Change the namespace in both places if the operator is not in numaresources, and the name if you set spec.schedulerName.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: numaresources-scheduler-name
  annotations:
    # Only pods are changed, so that no Deployment keeps the name once the scheduler is gone.
    pod-policies.kyverno.io/autogen-controllers: none
spec:
  background: false
  failurePolicy: Ignore
  rules:
    - name: set-scheduler-name
      match:
        any:
          - resources:
              kinds: [Pod]
              operations: [CREATE]
              namespaceSelector:
                matchLabels: {numaresources.io/scheduler: enabled}
      exclude:
        any:
          - resources:
              namespaces: [kube-system, numaresources]
          - resources:
              selector:
                matchLabels: {numaresources.io/scheduler: disabled}
      context:
        - name: schedulerPods
          apiCall:
            urlPath: /api/v1/namespaces/numaresources/pods?labelSelector=app%3Dsecondary-scheduler
            jmesPath: length(items)
      preconditions:
        all:
          - key: "{{ request.object.spec.schedulerName || 'default-scheduler' }}"
            operator: Equals
            value: default-scheduler
          - key: "{{ request.object.spec.nodeName || '' }}"
            operator: Equals
            value: ""
          # A network plugin's pods must not wait for the scheduler, as an exporter needs the network.
          - key: "{{ request.object.spec.hostNetwork == `true` && contains(request.object.metadata.ownerReferences[].kind || `[]`, 'DaemonSet') }}"
            operator: Equals
            value: false
          - key: "{{ schedulerPods }}"
            operator: GreaterThan
            value: 0
      mutate:
        patchStrategicMerge:
          spec:
            schedulerName: topo-aware-scheduler
