# What each scheduler release takes and needs. Rendering, the checks and docs/compatibility.md all follow this table.
# A row stands for every patch release of its minor that has no row of its own;
# OpenShift rows describe the tip of the release branch.

# What schedulers list and watch. If one of these is missing or forbidden, a scheduler looks healthy and never binds.
apis:
  base:
    - v1/namespaces
    - v1/nodes
    - v1/persistentvolumeclaims
    - v1/persistentvolumes
    - v1/pods
    - v1/replicationcontrollers
    - v1/services
    - apps/v1/replicasets
    - apps/v1/statefulsets
    - policy/v1/poddisruptionbudgets
    - storage.k8s.io/v1/csidrivers
    - storage.k8s.io/v1/csinodes
    - storage.k8s.io/v1/csistoragecapacities
    - storage.k8s.io/v1/storageclasses
    - topology.node.k8s.io/v1alpha2/noderesourcetopologies # the extender reads these beside every image
  attachments:
    - storage.k8s.io/v1/volumeattachments
  dra:
    - resource.k8s.io/v1/deviceclasses
    - resource.k8s.io/v1/resourceclaims
    - resource.k8s.io/v1/resourceslices
  deviceTaints:
    - resource.k8s.io/v1/devicetaintrules

# The first Kubernetes minor that serves a set by default. Every supported server has the other sets.
servedSince: { dra: 34, deviceTaints: 37 }

# Permissions that only some releases need, beyond reading their APIs. No API has to be served for these.
permissions:
  extendedResources: # The scheduler makes a claim for an extended resource that a DeviceClass serves.
    - { apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [create, delete] }
  podGroups: # These are planned for 1.38. The API's version is not known, so it is not among the APIs above.
    - { apiGroups: [scheduling.k8s.io], resources: [podgroups], verbs: [get, list, watch] }
    - { apiGroups: [scheduling.k8s.io], resources: [podgroups/status], verbs: [patch, update] }

# Arguments of NodeResourceTopologyMatch. Each set adds to the one before it.
arguments:
  basic: [scoringStrategy, cacheResyncPeriodSeconds, discardReservedNodes, cache.foreignPodsDetect, cache.resyncMethod]
  informerMode: [cache.informerMode]
  resyncScope: [cache.resyncScope]
  preemptionMode: [preemptionMode]

# Oldest first within a family. Traits:
#   readyz            serves /readyz and /livez, and not only /healthz
#   informerVariable  picks the dedicated pod informer by the variable NRT_ENABLE_INFORMER
#   pluginNeedsServer constructing the plugin waits for the API server, even with its cache off
#   statusDump        writes the plugin's fingerprint status where PFP_STATUS_DUMP says
#   draLocked         the feature gate DynamicResourceAllocation cannot be turned off
releases:
  - { family: STOCK, version: "1.25", kubernetes: 25, configVersions: [v1beta2, v1beta3, v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.26", kubernetes: 26, configVersions: [v1beta2, v1beta3, v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.27", kubernetes: 27, configVersions: [v1beta2, v1beta3, v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.28", kubernetes: 28, configVersions: [v1beta3, v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.29", kubernetes: 29, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.30", kubernetes: 30, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [] }
  - { family: STOCK, version: "1.31", kubernetes: 31, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base], traits: [readyz] }
  - { family: STOCK, version: "1.32", kubernetes: 32, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments], traits: [readyz] }
  - { family: STOCK, version: "1.33", kubernetes: 33, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments], traits: [readyz] }
  - { family: STOCK, version: "1.34", kubernetes: 34, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz] }
  - { family: STOCK, version: "1.35", kubernetes: 35, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz, draLocked] }
  - { family: STOCK, version: "1.36", kubernetes: 36, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments, dra], permissions: [extendedResources], traits: [readyz, draLocked] }
  - { family: STOCK, version: "1.37", kubernetes: 37, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments, dra, deviceTaints], permissions: [extendedResources], traits: [readyz, draLocked] }
  - { family: STOCK, version: "1.38", kubernetes: 38, configVersions: [v1], binary: /usr/local/bin/kube-scheduler,
      apis: [base, attachments, dra, deviceTaints], permissions: [extendedResources, podGroups], traits: [readyz, draLocked] }

  - { family: UPSTREAM, version: "0.26", kubernetes: 26, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [pluginNeedsServer],
      plugins: [NodeResourceTopologyMatch], arguments: basic }
  - { family: UPSTREAM, version: "0.27", kubernetes: 27, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [],
      plugins: [NodeResourceTopologyMatch], arguments: basic }
  - { family: UPSTREAM, version: "0.28", kubernetes: 28, configVersions: [v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [],
      plugins: [NodeResourceTopologyMatch], arguments: informerMode }
  - { family: UPSTREAM, version: "0.29", kubernetes: 29, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.29.7", kubernetes: 29, configVersions: [v1], binary: /kube-scheduler,
      apis: [base], traits: [],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.30", kubernetes: 30, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.31", kubernetes: 31, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [readyz],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.32", kubernetes: 32, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments], traits: [readyz],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.33", kubernetes: 33, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments], traits: [readyz],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.34", kubernetes: 34, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "0.35", kubernetes: 35, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz, draLocked],
      plugins: [NodeResourceTopologyMatch], arguments: resyncScope }
  - { family: UPSTREAM, version: "master", kubernetes: 35, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz, draLocked],
      plugins: [NodeResourceTopologyMatch], arguments: preemptionMode }

  - { family: OPENSHIFT, version: "4.12", kubernetes: 25, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [informerVariable, pluginNeedsServer, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: basic }
  - { family: OPENSHIFT, version: "4.13", kubernetes: 26, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [informerVariable, pluginNeedsServer, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: basic }
  - { family: OPENSHIFT, version: "4.14", kubernetes: 27, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [informerVariable, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: basic }
  - { family: OPENSHIFT, version: "4.15", kubernetes: 27, configVersions: [v1beta2, v1beta3, v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: informerMode }
  - { family: OPENSHIFT, version: "4.16", kubernetes: 29, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.17", kubernetes: 29, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.18", kubernetes: 30, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.19", kubernetes: 31, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base], traits: [readyz, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.20", kubernetes: 33, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments], traits: [readyz, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.21", kubernetes: 34, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
  - { family: OPENSHIFT, version: "4.22", kubernetes: 34, configVersions: [v1], binary: /bin/kube-scheduler,
      apis: [base, attachments, dra], traits: [readyz, statusDump],
      plugins: [NodeResourceTopologyMatch, KNIDebug], arguments: resyncScope }
