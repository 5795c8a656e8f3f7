#!/bin/sh
# Answers as OpenShift's 4.14 scheduler does, and leaves the scheduling to a stock binary at /stock.
# A test may put a fault into /fault, which can use these functions.
config=/etc/kubernetes/config.yaml
arguments=$*
probing() { case $arguments in *--write-config-to=*) ;; *) false ;; esac; }
live() { ! probing && grep -q numa-scheduler-leader $config; }
refuse() {
  echo 'Error: strict decoding error: decoding .profiles[0].pluginConfig[0]: strict decoding error: decoding args for plugin NodeResourceTopologyMatch: strict decoding error: unknown field "cache.informerMode"' >&2
  yes '      --some-flag string    Usage text, of which the real scheduler prints 30 kB after its error, to hide it from any tail of the log.' | head -n 250 >&2
  exit 1
}
schedule() {
  sed '/^      - name: NodeResourceTopologyMatch$/d' $config >/dev/shm/config.yaml
  # shellcheck disable=SC2086 # the arguments have no spaces
  exec /stock $arguments --config=/dev/shm/config.yaml
}

echo 'I0101 00:00:00.000000       1 main.go:60] "starting noderesourcetopology scheduler" version="4.14"' >&2
if [ "$1" = --version=raw ]; then
  # shellcheck disable=SC2016 # it prints just that
  echo 'version.Info{Major:"4", Minor:"14", GitVersion:"v0.0.0-master+$Format:%H$"}'
  exit
fi
if grep -q -e informerMode -e resyncScope -e preemptionMode $config; then refuse; fi
# shellcheck source=/dev/null
. /fault
schedule
