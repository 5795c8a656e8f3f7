package io.numaresources.extender;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The bind that filter waits for. kube-scheduler filters the next pod before it binds the last one, whose node only the
 * bind tells us. Without the wait, a burst would end in conflicts and back-off.
 */
final class PendingBind {
    private static final Duration PATIENCE = Duration.ofMillis(100);

    private record Awaited(String uid, CountDownLatch decided) {}

    private volatile Awaited awaited = new Awaited("", new CountDownLatch(0));

    void expect(String uid) {
        awaited = new Awaited(uid, new CountDownLatch(1));
    }

    /** Call once the pod's room has been reserved or denied. */
    void decided(String uid) {
        Awaited present = awaited;
        if (present.uid().equals(uid)) {
            present.decided().countDown();
        }
    }

    /** Waits only once for each bind, as kube-scheduler may never send it. */
    void await() throws InterruptedException {
        CountDownLatch decided = awaited.decided();
        if (!decided.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
            decided.countDown();
        }
    }
}
