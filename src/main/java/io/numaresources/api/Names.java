package io.numaresources.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;

/** Names that more than one role relies on, and the tests for two of them. */
public final class Names {
    /** The prefix of our labels, annotations and NodeResourceTopology attributes. */
    public static final String PREFIX = "numaresources.io/";

    public static final String NAMESPACE_VARIABLE = "NAMESPACE";
    public static final String POD_NAME_VARIABLE = "POD_NAME";
    public static final String NODE_NAME_VARIABLE = "NODE_NAME";

    /** Tells the extender an argument by which to find its kube-scheduler's process. */
    public static final String SCHEDULER_ARGUMENT_VARIABLE = "SCHEDULER_ARGUMENT";

    /** With the value {@code enabled} it gives a namespace's pods to our scheduler. With {@code disabled} a pod opts out. */
    public static final String SCHEDULER_LABEL = PREFIX + "scheduler";

    /** The pod condition, and for old schedulers the annotation, with which the extender requeues a pod. */
    public static final String RETRY_REQUESTED = PREFIX + "RetryRequested";

    /** With the value {@code enabled}, on either resource. */
    public static final String PAUSE_ANNOTATION = "config.numa-operator.openshift.io/pause-reconciliation";

    /** Exporter DaemonSets and their pods carry this label with the value {@link #EXPORTER_LABEL_VALUE}. */
    public static final String EXPORTER_LABEL = "name";

    public static final String EXPORTER_LABEL_VALUE = "resource-topology";
    public static final String EXPORTER_CONTAINER = "resource-topology-exporter";
    public static final String EXPORTER_POD_RESOURCES_MOUNT = "/host/pod-resources";
    public static final String EXPORTER_SYSFS_MOUNT = "/host/sys/devices/system";
    public static final String EXPORTER_KUBELET_CONFIG_MOUNT = "/host/kubelet-config";

    public static final String EXTENDER_CONTAINER = "extender";
    public static final int EXTENDER_PORT = 8888;
    public static final int HEALTH_PORT = 8081;
    public static final int METRICS_PORT = 8443;

    /** An optional Secret with the certificate of all three roles' metrics, and where their containers find it. */
    public static final String METRICS_CERTIFICATE_SECRET = "numaresources-metrics-tls";

    public static final String METRICS_CERTIFICATE_MOUNT = "/etc/numaresources/tls";

    private Names() {}

    public static boolean hasExporterLabel(Map<String, String> labels) {
        return EXPORTER_LABEL_VALUE.equals(labels.get(EXPORTER_LABEL));
    }

    public static boolean isPaused(HasMetadata resource) {
        return "enabled".equals(resource.getMetadata().getAnnotations().get(PAUSE_ANNOTATION));
    }
}
