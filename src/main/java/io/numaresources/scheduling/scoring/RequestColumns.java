package io.numaresources.scheduling.scoring;

import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import java.util.Arrays;
import java.util.stream.Stream;

/** A pod and the shapes of the workload mix, in the columns of a {@link FreeRoom}. All nodes with the same resources share one. */
final class RequestColumns {
    final String[] resources;
    /** What the pod takes of the node's totals. */
    final double[] requested;
    /** What it would hold exclusively. */
    final double[] held;

    /** The shapes that ask for nothing else. */
    final WorkloadMix.Shape[] shapes;
    /** By shape, then by column. */
    final double[] amounts;
    /** One over each amount, so that no node needs to divide. */
    final double[] reciprocals;
    /** The root of each shape's number of pods. */
    final double[] frequencies;

    RequestColumns(String[] resources, PodRequestVector pod, WorkloadMix mix) {
        this.resources = resources;
        requested = Stream.of(resources)
                .mapToDouble(
                        name -> FreeRoom.inUnits(name, pod.demand().requests().getOrDefault(name, 0L)))
                .toArray();
        held = Stream.of(resources)
                .mapToDouble(name -> (double) pod.amount(name))
                .toArray();
        shapes = mix.shapes.stream()
                .filter(shape -> Stream.of(resources)
                                .filter(name -> shape.amounts().getOrDefault(name, 0.0) > 0)
                                .count()
                        == shape.amounts().size())
                .toArray(WorkloadMix.Shape[]::new);
        amounts = Stream.of(shapes)
                .flatMapToDouble(shape ->
                        Stream.of(resources).mapToDouble(name -> shape.amounts().getOrDefault(name, 0.0)))
                .toArray();
        reciprocals = Arrays.stream(amounts)
                .map(amount -> amount > 0 ? 1 / amount : 0)
                .toArray();
        frequencies =
                Stream.of(shapes).mapToDouble(shape -> Math.sqrt(shape.pods())).toArray();
    }
}
