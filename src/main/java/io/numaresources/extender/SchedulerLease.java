package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.numaresources.k8s.Leases;
import io.numaresources.runtime.client.ForwardingInformer;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The lease of the kube-scheduler in this pod. One that was frozen may not know yet that it has been deposed. */
final class SchedulerLease implements AutoCloseable {
    private final Resource<Lease> lease;
    private final String podName;
    private final InstantSource clock;
    private final ForwardingInformer<Lease> informer;
    private final LeaseDeadline deadline = new LeaseDeadline(System::nanoTime);
    private volatile @Nullable Lease latest;

    SchedulerLease(Resource<Lease> lease, String podName, InstantSource clock) {
        this.lease = lease;
        this.podName = podName;
        this.clock = clock;
        informer = ForwardingInformer.start(lease, Lease::new, this::see, _ -> latest = null);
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
        // The holder wrote the renewal time, so if that is us it is by our own clock.
        return seen != null
                && Leases.isHeldBy(seen.getSpec(), podName)
                && deadline.lasts(seen.getSpec(), clock.instant());
    }

    @Override
    public void close() {
        informer.close();
    }
}
