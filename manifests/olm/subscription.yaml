apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: numaresources-operator
  namespace: openshift-numaresources
spec:
  name: numaresources-operator
  channel: stable
  source: numaresources
  sourceNamespace: openshift-numaresources
