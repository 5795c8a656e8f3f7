# The image of all three roles. Each field that is left empty keeps that of the release.
image:
  repository: ""
  tag: ""
  digest: ""

# For the operator, and for each resource below whose spec names none. Each is {name: SECRET}.
imagePullSecrets: []

# The operator's own pod. The maps are merged over the defaults, and the lists are added to them.
resources: {}
nodeSelector: {}
tolerations: []
affinity: {}
podLabels: {}
podAnnotations: {}
env: []
priorityClassName: ""

crds:
  # Helm never upgrades CRDs, so a Job does before each install and upgrade. Turn it off if something else manages them.
  upgrade: true

# The exporters. `kubectl explain numaresop.spec` describes the fields; an empty spec covers every Linux node.
numaResourcesOperator:
  create: false
  spec: {}

# The scheduler. `kubectl explain numaressched.spec` describes the fields.
numaResourcesScheduler:
  create: false
  spec: {}
