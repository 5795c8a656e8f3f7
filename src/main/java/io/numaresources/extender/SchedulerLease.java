package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.numaresources.k8s.Leases;
import io.numaresources.runtime.client.ForwardingInformer;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lease of the kube-scheduler in this pod. One that was frozen may not know yet that it has been deposed. */
final class SchedulerLease implements AutoCloseable {
    private final KubernetesClient client;
    private final Resource<Lease> lease;
    private final String podName;
    private final InstantSource clock;
    private final ForwardingInformer<Lease> informer;
    private final LeaseDeadline deadline = new LeaseDeadline(System::nanoTime);
    private volatile @Nullable Lease latest;

    SchedulerLease(KubernetesClient client, Resource<Lease> lease, String podName, InstantSource clock) {
        this.client = client;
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

    /** Whether its watch is open. Unlike those of pods and nodes, it is never long in listing. */
    boolean isWatched() {
        return informer.isWatching();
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

    /** Under what name this pod's kube-scheduler holds the lease, as far as the watch has shown. Each start has its own. */
    Optional<String> holder() {
        return holderIn(latest);
    }

    /** The same from the API server. */
    Optional<String> storedHolder() {
        return holderIn(lease.get());
    }

    private Optional<String> holderIn(@Nullable Lease seen) {
        return Optional.ofNullable(seen)
                .map(Lease::getSpec)
                .filter(spec -> Leases.isHeldBy(spec, podName))
                .map(LeaseSpec::getHolderIdentity);
    }

    /** Gives the lease up as kube-scheduler does when it stops, unless it has gone to another holder. */
    void release(String holder) {
        Lease stored = lease.get();
        if (stored != null && holder.equals(stored.getSpec().getHolderIdentity())) {
            latest = null;
            stored.getSpec().setHolderIdentity("");
            stored.getSpec().setLeaseDurationSeconds(1);
            client.resource(stored).update();
        }
    }

    @Override
    public void close() {
        informer.close();
    }
}
