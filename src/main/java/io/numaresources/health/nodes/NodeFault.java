package io.numaresources.health.nodes;

import java.time.Duration;

/** The faults that a node can have, worst first. The names are the reasons in status, Events and metrics. */
public enum NodeFault {
    ReportMalformed(Effect.CLOSES, 0),
    SocketForbidden(Effect.CLOSES, 0),
    HardwareUnreadable(Effect.CLOSES, 0),
    ExporterFailing(Effect.CLOSES, 0),
    InternalError(Effect.CLOSES, 0),
    KubeletUnreachable(Effect.CLOSES, 10),
    /** The cache allows a new pod ten seconds, but a deleted one may leave the report before it leaves our watch. */
    ReportStale(Effect.CLOSES, 5),
    /** A new node may have a taint until its network or its drivers are up. */
    ExporterKeptOff(Effect.CLOSES, 30),
    ReportMissing(Effect.CLOSES, 30),
    ExporterNotReady(Effect.CLOSES, 30),
    NoReportSinceBoot(Effect.CLOSES, 30),
    StaticPodUnaccounted(Effect.CLOSES, 10),
    PodMissingFromApi(Effect.CLOSES, 10),
    /** Other exporters report as seldom as once a minute. */
    ReportDisagrees(Effect.CLOSES, 75),
    ReportIncomplete(Effect.CLOSES, 10),
    TwoExporters(Effect.WARNS, 0),
    KubeletRefusals(Effect.WARNS, 0),
    TaintNotTolerated(Effect.WARNS, 10),
    /** A restarted kubelet opens its port after its socket. */
    ConfigurationUnreadable(Effect.WARNS, 10),
    PolicyUnknown(Effect.WARNS, 0),
    KubeletUnverified(Effect.WARNS, 0),
    PolicyNone(Effect.WARNS, 0),
    CpuManagerOff(Effect.WARNS, 0),
    MemoryManagerOff(Effect.WARNS, 0),
    SettingsDiffer(Effect.WARNS, 0),
    ReportOutdated(Effect.WARNS, 10),
    ReportOrphaned(Effect.WARNS, 10),
    ReportsPaused(Effect.WARNS, 0),
    ForeignExporter(Effect.WARNS, 0);

    private enum Effect {
        CLOSES,
        WARNS
    }

    private final Effect effect;
    private final Duration threshold;

    NodeFault(Effect effect, int thresholdSeconds) {
        this.effect = effect;
        this.threshold = Duration.ofSeconds(thresholdSeconds);
    }

    /** Whether it keeps pods that need alignment off the node. */
    public boolean closes() {
        return effect == Effect.CLOSES;
    }

    /** For how long it occurs in a healthy cluster. */
    public Duration threshold() {
        return threshold;
    }

    /** Whether it is shown before its threshold. Any pod's start can leave a report incomplete for a moment. */
    boolean showsEarly() {
        return closes() && this != ReportIncomplete;
    }
}
