package io.numaresources.scheduling;

/**
 * The reason why a node cannot be judged now.
 *
 * @param detail names what is in the way; it never holds a time or a counter, as each change retries the pod
 */
public record NodeUnavailable(Kind kind, String detail) {
    public enum Kind {
        Unmanaged("node(s) report no NUMA topology, being in no node group or tainted against its exporter"),
        NoReport("node(s) have not reported their NUMA topology yet"),
        Malformed("node(s) have a malformed NodeResourceTopology"),
        ExporterNotReady("node(s) have no Ready topology exporter"),
        ExporterProblem("node(s) have a topology exporter that cannot read its kubelet"),
        Rebooted("node(s) have not reported their NUMA topology since they booted"),
        UnaccountedPod("node(s) run a pod that the API server does not show"),
        LostPod("node(s) run a pod that the API server has lost"),
        CatchingUp("node(s) have a topology report that is catching up with their pods"),
        Stale("node(s) have a stale topology report"),
        /** The report is another exporter's, and its fingerprint fits no set of the node's pods. */
        Disagrees("node(s) have a topology report that disagrees with their pods");

        private final String summary;

        Kind(String summary) {
            this.summary = summary;
        }

        public String summary() {
            return summary;
        }
    }
}
