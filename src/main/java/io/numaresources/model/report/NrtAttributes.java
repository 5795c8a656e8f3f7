package io.numaresources.model.report;

import io.numaresources.api.Names;

/** The names that the writer and the readers of a NodeResourceTopology share. */
final class NrtAttributes {
    static final String POLICY = "topologyManagerPolicy";
    static final String SCOPE = "topologyManagerScope";
    static final String FINGERPRINT = "nodeTopologyPodsFingerprint";
    static final String FINGERPRINT_METHOD = "nodeTopologyPodsFingerprintMethod";
    static final String METHOD_ALL = "all";
    static final String METHOD_EXCLUSIVE = "with-exclusive-resources";

    static final String FORMAT = Names.PREFIX + "format";
    static final String FORMAT_VERSION = "1";
    static final String BOOT_ID = Names.PREFIX + "boot-id";
    static final String GROUP = Names.PREFIX + "group";
    static final String MACHINE = Names.PREFIX + "machine";
    static final String PODS = Names.PREFIX + "pods";
    static final String HIDDEN = Names.PREFIX + "hidden";
    static final String EXTENDED_RESOURCES = Names.PREFIX + "extended-resources";
    static final String PROBLEMS = Names.PREFIX + "problems";

    static final String ZONE_TYPE = "Node";
    static final String ZONE_PREFIX = "node-";

    private NrtAttributes() {}
}
