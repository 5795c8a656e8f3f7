package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** An event source by which our own code asks for a singleton to be reconciled. */
public final class Trigger<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    private final ResourceID singleton;

    public Trigger(String singleton) {
        super(Void.class, "trigger");
        this.singleton = new ResourceID(singleton);
    }

    public void fire() {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(singleton));
        }
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }
}
