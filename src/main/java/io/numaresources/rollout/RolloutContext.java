package io.numaresources.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.numaresources.api.Defaults;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.CheckResult;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ImageReference;
import io.numaresources.compat.SchedulerReleases;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.compat.SpecParser;
import io.numaresources.render.Digest;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.rollout.checks.ImagePin;
import io.numaresources.rollout.state.RolloutStage;
import io.numaresources.rollout.state.RolloutState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The observed state, with the spec parsed and the revisions that status names looked up. */
public final class RolloutContext {
    public final ObservedState observed;

    /** The settings name the image that is to run, which is the fallback's while there is one. */
    public final CheckResult<SchedulerSettings> settings;

    /** The recorded fallback, unless something has changed that gives the default image another try. */
    public final @Nullable SchedulerFallback fallback;

    private final Map<String, Revision> stored = new HashMap<>();
    private final Map<SchedulerImage, Optional<Revision>> rendered = new HashMap<>();

    RolloutContext(ObservedState observed) {
        this.observed = observed;
        Platform platform = observed.renderContext().platform();
        RolloutState recorded = RolloutState.recordedIn(observed.resource().getStatus());
        CheckResult<SchedulerSettings> asked = SpecParser.parse(observed.resource(), platform)
                .map(parsed -> DefaultImage.underEmulation(parsed, platform, recorded.lastGood()));
        Optional<SchedulerFallback> recordedFallback = asked.accepted()
                .flatMap(accepted -> Optional.ofNullable(recorded.fallback())
                        .filter(found -> found.inputs().equals(inputs(observed, accepted))));
        fallback = recordedFallback.orElse(null);
        settings = recordedFallback
                .flatMap(found -> ImageReference.parse(found.image()))
                .map(image -> asked.map(accepted -> accepted.withImage(image)))
                .orElse(asked);
        Stream.of(
                        observed.configMaps().stream().flatMap(Revision::storedIn),
                        Stream.ofNullable(observed.deployment()).flatMap(Revision::storedIn),
                        inherited().stream())
                .flatMap(revisions -> revisions)
                .forEach(revision -> stored.put(revision.name(), revision));
    }

    /** The Deployment as a revision, if another operator made it and it is still as that one left it. */
    public Optional<Revision> inherited() {
        String name = settings.accepted().map(SchedulerSettings::schedulerName).orElse(Defaults.SCHEDULER_NAME);
        return adoptable().flatMap(deployment -> Revision.inheritedFrom(deployment, name));
    }

    /** What a Deployment of ours would return to, for when status has been lost. */
    public Optional<Revision> lastGoodOfDeployment() {
        return adoptable().flatMap(deployment -> Revision.storedIn(deployment).reduce((_, last) -> last));
    }

    /** Not one that the garbage collector is about to take along with a deleted resource of the same name. */
    private Optional<Deployment> adoptable() {
        return Optional.ofNullable(observed.deployment())
                .filter(deployment -> !deployment.isMarkedForDeletion())
                .filter(deployment -> deployment.hasOwnerReferenceFor(observed.resource())
                        || deployment.getMetadata().getOwnerReferences().stream()
                                .noneMatch(owner -> owner.getKind()
                                        .equals(observed.resource().getKind())));
    }

    /** The revision as it is stored, or else as the spec still renders it. */
    public Optional<Revision> find(@Nullable SchedulerRevision named) {
        if (named == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(stored.get(named.name()))
                .or(() ->
                        render(named.image()).filter(revision -> revision.name().equals(named.name())));
    }

    public Optional<RevisionInputs> candidate(SchedulerImage image) {
        return settings.accepted()
                .flatMap(accepted -> RevisionInputs.of(accepted, image, observed.renderContext())
                        .accepted());
    }

    /** What the spec makes of an image that has been probed. */
    public Optional<Revision> render(SchedulerImage image) {
        return rendered.computeIfAbsent(image, _ -> candidate(image).map(RevisionInputs::revision));
    }

    /** Whether the last good revision is what the spec asks for, and its pods run the image that was probed. */
    public boolean isSettled(RolloutState state) {
        SchedulerRevision lastGood = state.lastGood();
        return lastGood != null
                && settings.accepted()
                        .filter(accepted -> lastGood.image()
                                .requested()
                                .equals(accepted.image().toString()))
                        .isPresent()
                && render(lastGood.image())
                        .filter(revision -> revision.name().equals(lastGood.name()))
                        .filter(revision -> ImagePin.mismatch(lastGood.image(), observed.podsOf(revision))
                                .isEmpty())
                        .isPresent();
    }

    /** The revision that is being tried with the scheduler's permissions. */
    Optional<Revision> onTrial(RolloutState state) {
        return Optional.ofNullable(state.attempt())
                .filter(attempt -> attempt.stage() == RolloutStage.Trial || attempt.stage() == RolloutStage.RollingOut)
                .flatMap(attempt -> find(new SchedulerRevision(attempt.revision(), attempt.image(), null)));
    }

    /** The revision that the Deployment is to have. */
    public Optional<Revision> running(RolloutState state) {
        return (state.isAt(RolloutStage.RollingOut) ? onTrial(state) : Optional.<Revision>empty())
                .or(() -> find(state.lastGood()));
    }

    /**
     * The name that the pods of labelled namespaces get. Empty while no scheduler of ours has worked or is meant to run, and
     * while a new name is rolled out, as either name might then be left with no scheduler.
     */
    public Optional<String> nameForLabelledNamespaces(RolloutState state) {
        Optional<String> running =
                running(state).map(revision -> revision.content().schedulerName());
        return find(state.lastGood())
                .filter(revision -> !revision.inherited() && replicas(state) > 0)
                .map(revision -> revision.content().schedulerName())
                .filter(name -> running.equals(Optional.of(name)));
    }

    public int replicas(RolloutState state) {
        return running(state)
                .map(revision -> ReplicaCount.of(
                        observed, revision, find(state.lastGood()).orElse(null)))
                .orElse(0);
    }

    /** A hash of everything whose change is worth another try. The number of replicas is not. */
    public String inputs(SchedulerSettings accepted) {
        return inputs(observed, accepted);
    }

    private static String inputs(ObservedState observed, SchedulerSettings accepted) {
        NUMAResourcesScheduler resource = observed.resource();
        Platform platform = observed.renderContext().platform();
        ObjectNode spec = Digest.tree(resource.specOrEmpty());
        return Digest.of(List.of(
                spec.without("replicas"),
                resource.annotation(NUMAResourcesScheduler.QOS_ANNOTATION),
                resource.annotation(NUMAResourcesScheduler.RETRY_ANNOTATION),
                accepted.image().toString(),
                observed.renderContext().operatorImage(),
                platform.minor(),
                platform.openShift(),
                String.valueOf(platform.tlsProfile()),
                Compatibility.missing(SchedulerReleases.allApis(), platform)));
    }
}
