# A report as format 1 stores it. Every later release must read this file unchanged.
apiVersion: topology.node.k8s.io/v1alpha2
kind: NodeResourceTopology
metadata:
  name: n
attributes:
  - {name: topologyManagerPolicy, value: restricted}
  - {name: topologyManagerScope, value: pod}
  - {name: numaresources.io/format, value: "1"}
  - {name: numaresources.io/group, value: workers}
  - {name: numaresources.io/boot-id, value: boot}
  - name: numaresources.io/machine
    value: '{"policy":"restricted","scope":"pod","staticCpus":true,"staticMemory":true,"allocatableCpus":"1-3,5-7","cpuOptions":{"full-pcpus-only":"true"},"topologyOptions":{},"devices":[{"resource":"example.com/gpu","count":3,"zones":"1"}],"zones":[{"id":0,"distances":[10,21],"cores":["0:0,4","0:1,5"],"capacity":{"hugepages-2Mi":0,"memory":4096},"allocatable":{"memory":3072}},{"id":1,"distances":[21,10],"cores":["1:2,6","1:3,7"],"capacity":{"hugepages-2Mi":0,"memory":4096},"allocatable":{"memory":4096}}]}'
  - name: numaresources.io/pods
    value: '[{"namespace":"a","name":"db","uid":"u1","cpus":"2,6","memory":[{"resource":"memory","bytes":4000,"zones":"0,1"}],"devices":[{"resource":"example.com/gpu","count":1,"zones":"1"}],"init":{"cpus":"3,7","memoryUntilStarted":[{"resource":"memory","bytes":8,"zones":"0,1"}]}},{"namespace":"a","name":"static","uid":"u2","static":true},{"namespace":"a","name":"unknown"}]'
  - name: numaresources.io/problems
    value: '[{"kind":"TwoExporters","message":"cause; fix"}]'
zones:
  - name: node-0
    type: Node
    costs: [{name: node-0, value: 10}, {name: node-1, value: 21}]
    resources:
      - {name: cpu, capacity: "4", allocatable: "2", available: "2"}
      - {name: hugepages-2Mi, capacity: "0", allocatable: "0", available: "0"}
      - {name: memory, capacity: "4096", allocatable: "3072", available: "0"}
  - name: node-1
    type: Node
    costs: [{name: node-0, value: 21}, {name: node-1, value: 10}]
    resources:
      - {name: cpu, capacity: "4", allocatable: "4", available: "0"}
      - {name: example.com/gpu, capacity: "3", allocatable: "3", available: "2"}
      - {name: hugepages-2Mi, capacity: "0", allocatable: "0", available: "0"}
      - {name: memory, capacity: "4096", allocatable: "4096", available: "3168"}
