package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.ImageReference;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.render.scheduler.SchedulerNames;
import java.util.List;
import java.util.Optional;

/** The check that what runs is the very image that was probed. */
public final class ImagePin {
    private ImagePin() {}

    /** Names the image by the digest that the kubelet reported, or notes its ID if it has no digest to pull by. */
    static SchedulerImage of(ImageReference requested, String imageId, String binary, String version) {
        if (!requested.digest().isEmpty()) {
            return new SchedulerImage(requested.toString(), requested.toString(), "", binary, version, List.of());
        }
        // An imported image may have a digest under a made-up repository, from which nothing can be pulled.
        Optional<String> pinned = ImageReference.parse(imageId.replaceFirst("^[a-z-]+://", ""))
                .filter(reported -> !reported.digest().isEmpty() && reported.sameRepository(requested))
                .map(reported -> requested.repository() + "@" + reported.digest());
        return new SchedulerImage(
                requested.toString(),
                pinned.orElse(requested.toString()),
                pinned.isPresent() ? "" : hash(imageId),
                binary,
                version,
                List.of());
    }

    /** A pod that got another image under the probed one's tag. */
    public static Optional<RolloutProblem> mismatch(SchedulerImage image, List<Pod> pods) {
        for (Pod pod : image.id().isEmpty() ? List.<Pod>of() : pods) {
            String id = PodStatuses.container(pod, SchedulerNames.SCHEDULER)
                    .map(ContainerStatus::getImageID)
                    .map(ImagePin::hash)
                    .orElse("");
            if (!id.isEmpty() && !id.equals(image.id())) {
                return Optional.of(new RolloutProblem(
                        RolloutReason.ImageChanged,
                        "On node %s, %s is %s, but the image that was probed is %s. Give every node the same image, or name it by digest."
                                .formatted(pod.getSpec().getNodeName(), image.reference(), id, image.id())));
            }
        }
        return Optional.empty();
    }

    private static String hash(String imageId) {
        return imageId.replaceFirst("^.*(@|://)", "");
    }
}
