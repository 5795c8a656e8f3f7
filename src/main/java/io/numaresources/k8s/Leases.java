package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules by which a kube-scheduler names itself in its leader election Lease. */
public final class Leases {
    private Leases() {}

    /** The holder's identity, or the empty string if it is free. */
    public static String holder(@Nullable LeaseSpec lease) {
        return lease == null ? "" : Objects.requireNonNullElse(lease.getHolderIdentity(), "");
    }

    /** An identity is the pod's name, an underscore and a random part for each process. */
    public static boolean isHeldBy(@Nullable LeaseSpec lease, String pod) {
        return holder(lease).startsWith(pod + "_");
    }
}
