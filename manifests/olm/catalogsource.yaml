# Set the image to the one that `make push` prints.
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: numaresources
  namespace: openshift-numaresources
spec:
  displayName: NUMA Resources Operator
  sourceType: grpc
  image: registry.example.com/team/numaresources-operator-catalog
  grpcPodConfig:
    securityContextConfig: restricted
    # The image holds only the catalog's files, and OLM brings the program that serves them.
    # Before OLM 0.32 (OpenShift 4.20), remove these two lines and push with OPM_IMAGE: see docs/install.md.
    extractContent:
      catalogDir: /configs
