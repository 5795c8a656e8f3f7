package io.numaresources.operator.topology;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** Lets the surveyor wake a reconciler, and ties its life to the operator's. */
final class SurveySource<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    private final Surveyor surveyor;

    SurveySource(Surveyor surveyor) {
        super(Void.class, "survey");
        this.surveyor = surveyor;
    }

    void wake(String name) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(new ResourceID(name)));
        }
    }

    @Override
    public void start() {
        super.start();
        surveyor.start();
    }

    @Override
    public void stop() {
        surveyor.stop();
        super.stop();
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }
}
