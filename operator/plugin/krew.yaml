apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: numa
spec:
  version: v@VERSION@
  shortDescription: Show NUMA zones, and why a pod fits or waits
  description: |
    Shows what is free in each node's NUMA zones, explains where a pod fits and
    what would help if it fits nowhere, and checks a NUMAResourcesScheduler.
  caveats: It needs Java 25 or later, in JAVA_HOME or on PATH.
  platforms:
    # On Windows krew links only .exe files, so there the archive is unpacked by hand.
    - selector:
        matchExpressions:
          - {key: os, operator: In, values: [linux, darwin]}
      uri: @URL@/kubectl-numa-@VERSION@.tar.gz
      sha256: @SHA256@
      bin: kubectl-numa
