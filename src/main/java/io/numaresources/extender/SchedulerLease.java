package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.numaresources.serving.Feed;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Whether the kube-scheduler in this pod leads. One that was frozen may not know yet that it has been deposed. */
final class SchedulerLease implements AutoCloseable {
    private final Resource<Lease> lease;
    private final String podName;
    private final InstantSource clock;
    private final SharedIndexInformer<Lease> informer;
    private final LeaseTenure tenure = new LeaseTenure(System::nanoTime);
    private volatile @Nullable Lease latest;

    SchedulerLease(Resource<Lease> lease, String podName, InstantSource clock) {
        this.lease = lease;
        this.podName = podName;
        this.clock = clock;
        informer = Feed.start(lease, Lease::new, this::see, _ -> latest = null);
    }

    private void see(Lease seen) {
        // A renewal is timed from its arrival, and not from the first bind that asks.
        var _ = allowsBinds(seen);
        latest = seen;
    }

    private boolean seemsHeld() {
        return allowsBinds(latest);
    }

    /** Asks the API server if the watch says no, as it may not show a lease that was taken a moment ago. */
    boolean isHeld() {
        try {
            return seemsHeld() || allowsBinds(lease.get());
        } catch (KubernetesClientException _) {
            return false;
        }
    }

    private boolean allowsBinds(@Nullable Lease seen) {
        return seen != null && isHeld(seen, podName, clock) && tenure.lasts(seen.getSpec(), clock.instant());
    }

    static boolean isHeld(@Nullable Lease lease, String podName, InstantSource clock) {
        LeaseSpec spec = lease == null ? null : lease.getSpec();
        // The holder wrote the renewal time, so if that is us it is by our own clock.
        return spec != null
                && spec.getHolderIdentity() != null
                && spec.getHolderIdentity().startsWith(podName + "_")
                && spec.getRenewTime() != null
                && spec.getLeaseDurationSeconds() != null
                && clock.instant()
                        .isBefore(spec.getRenewTime().toInstant().plusSeconds(spec.getLeaseDurationSeconds()));
    }

    @Override
    public void close() {
        informer.stop();
    }
}
