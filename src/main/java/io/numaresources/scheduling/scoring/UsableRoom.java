package io.numaresources.scheduling.scoring;

import io.numaresources.k8s.Quantities;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.cache.WorkloadMix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The worth of a node's free room to the pods that may come, which {@code LeastFragmented} tries to keep. A zone is worth
 * more the more pods of each shape it could take, the sooner the end of a few pods would let it take another, and the nearer it is
 * to being whole. The constants come from a search over simulated workloads, and the results change little with any of them.
 */
final class UsableRoom {
    /** The worth of an empty zone, or of an empty node that one pod could have. A zone full of places for the shapes is worth about 1. */
    private static final double WHOLE = 0.5;

    /** Any other empty node still suits a pod of several containers, and can be scaled down. */
    private static final double UNTOUCHED_NODE = 0.1;

    /** Just enough to choose the fuller of two nodes whose zones are alike. */
    private static final double FULLER_NODE = 0.025;

    /** What a place for a pod that waits now is worth beside that. */
    private static final double WAITING = 0.9;

    /** A place that would appear once this share of a zone's pods have ended, any as likely as another, is worth a part of one. */
    private static final double ENDING = 0.33;

    private static final double PLACE_TO_COME = 0.53;
    private static final double SHARPNESS = 0.85;

    /** Places that lie together are worth more, as a larger pod could have them. */
    private static final double[] PLACES = IntStream.rangeClosed(0, 1_025)
            .mapToDouble(count -> Math.pow(count, 4.0 / 3))
            .toArray();

    /** Makes up for rounding, so that an exact fit counts. */
    private static final double SLACK = 1e-9;

    /** A shape in one row of the table. */
    @SuppressWarnings("ArrayRecordComponent") // None is compared, and none changes.
    private record Want(double[] amounts, double weight, double ifWaiting) {}

    final WorkloadMix mix;
    private final FreeRoom room;
    private final int whole;
    private final Want[][] wants;

    /** The node's CPUs, and for a zone an equal share of them, by which nodes of different sizes compare. */
    private final double[] scale;

    private final double[] worth;

    UsableRoom(FreeRoom room, WorkloadMix mix) {
        this.room = room;
        this.mix = mix;
        whole = room.zoneIds.length;
        wants = wants(room, mix);
        scale = new double[whole + 1];
        worth = new double[whole + 1];
        int cpu = Arrays.asList(room.resources).indexOf(Quantities.CPU);
        for (int row = 0; row <= whole; row++) {
            scale[row] = cpu < 0 ? 0 : room.allocatable[whole][cpu] / (row == whole ? 1 : whole);
            worth[row] = worth(row, room.free[row], room.lumps[row]);
        }
    }

    /** A shape counts in each zone that could hold it, or else on the whole node. */
    private static Want[][] wants(FreeRoom room, WorkloadMix mix) {
        int whole = room.zoneIds.length;
        var amounts = new double[mix.shapes.size()][];
        var sizes = new double[amounts.length][whole + 1];
        double total = 0;
        for (int i = 0; i < amounts.length; i++) {
            Map<String, Double> shape = mix.shapes.get(i).amounts();
            amounts[i] = new double[room.resources.length];
            int known = 0;
            for (int column = 0; column < room.resources.length; column++) {
                amounts[i][column] = shape.getOrDefault(room.resources[column], 0.0);
                known += amounts[i][column] > 0 ? 1 : 0;
            }
            boolean fits = false;
            for (int row = 0;
                    known == shape.size() && (row < whole || (row == whole && !fits && room.spansZones));
                    row++) {
                double size = 1 / times(amounts[i], room.allocatable[row]);
                sizes[i][row] = size <= 1 + SLACK ? size : 0;
                fits |= sizes[i][row] > 0;
            }
            total += fits ? Math.sqrt(mix.shapes.get(i).pods()) : 0;
        }
        var wants = new Want[whole + 1][];
        for (int row = 0; row <= whole; row++) {
            var some = new ArrayList<Want>();
            for (int i = 0; i < amounts.length; i++) {
                WorkloadMix.Shape shape = mix.shapes.get(i);
                double size = sizes[i][row];
                if (size > 0) {
                    some.add(new Want(
                            amounts[i], size * Math.sqrt(shape.pods()) / total, shape.waiting() ? size * WAITING : 0));
                }
            }
            wants[row] = some.toArray(Want[]::new);
        }
        return wants;
    }

    /** What the node's room is worth less once the pod is in these zones. A pod in several takes a like share of each. */
    double loss(ScoreRequest pod, ZoneSet zones) {
        var free = new double[whole + 1][];
        for (int row = 0; row <= whole; row++) {
            free[row] = room.free[row].clone();
        }
        for (int column = 0; column < room.resources.length; column++) {
            double inZones = 0;
            for (int row = 0; row < whole; row++) {
                inZones += zones.contains(room.zoneIds[row]) ? free[row][column] : 0;
            }
            double held = room.pinned[column] ? lesser((double) pod.vector.amount(room.resources[column]), inZones) : 0;
            for (int row = 0; held > 0 && row < whole; row++) {
                free[row][column] -= zones.contains(room.zoneIds[row]) ? held * (free[row][column] / inZones) : 0;
            }
            double request = pod.request(room.resources[column]);
            free[whole][column] -= lesser(free[whole][column], request);
            // What it takes only of the node's totals is still missing in some zone, at best in the fullest.
            double shared = room.pinned[column] && request > held ? request - held : 0;
            for (int row : room.fullestFirst) {
                double cut = lesser(shared, free[row][column]);
                shared -= cut;
                free[row][column] = lesser(free[row][column] - cut, free[whole][column]);
            }
        }
        double loss = 0;
        var lumps = new double[room.resources.length];
        for (int row = 0; row <= whole; row++) {
            boolean changes = false;
            for (int column = 0; column < lumps.length; column++) {
                double taken = room.free[row][column] - free[row][column];
                lumps[column] = room.lumps[row][column] + taken * taken;
                changes |= taken > 0;
            }
            loss += changes ? worth[row] - worth(row, free[row], lumps) : 0;
        }
        return loss;
    }

    private double worth(int row, double[] free, double[] lumps) {
        double[] all = room.allocatable[row];
        double least = 1;
        double sum = 0;
        for (int column = 0; column < all.length; column++) {
            double share = all[column] > 0 ? free[column] / all[column] : 1;
            least = lesser(least, share);
            sum += share / all.length;
        }
        double square = least * least;
        double value = row < whole || room.spansZones
                ? WHOLE * square * Math.sqrt(least)
                : UNTOUCHED_NODE * square * square * square * square;
        value += row == whole ? FULLER_NODE * sum * sum : 0;
        for (Want want : wants[row]) {
            int places = (int) lesser(times(want.amounts, free) + SLACK, PLACES.length - 2);
            double toCome = toCome(want.amounts, places + 1, all, free, lumps);
            value += want.weight * (PLACES[places] + (PLACES[places + 1] - PLACES[places]) * toCome)
                    + want.ifWaiting * (places > 0 ? 1 : toCome);
        }
        return value * scale[row];
    }

    private static double times(double[] amounts, double[] free) {
        double times = Double.MAX_VALUE;
        for (int column = 0; column < amounts.length; column++) {
            if (amounts[column] > 0) {
                times = lesser(times, free[column] / amounts[column]);
            }
        }
        return times;
    }

    /** The worth of a place that is not there yet, by how likely it is that enough of the pods end. */
    private static double toCome(double[] amounts, int places, double[] all, double[] free, double[] lumps) {
        double margin = Double.MAX_VALUE;
        for (int column = 0; column < amounts.length; column++) {
            double needed = places * amounts[column];
            double now = free[column];
            if (needed > all[column] * (1 + SLACK)) {
                return 0;
            }
            if (needed > now) {

                margin = lesser(
                        margin, (now + ENDING * (all[column] - now) - needed) / Math.sqrt(lumps[column] + SLACK));
            }
        }
        double x = SHARPNESS * lesser(margin, 1 / SLACK);
        return PLACE_TO_COME * (1 + x / Math.sqrt(1 + x * x)) / 2;
    }

    /** {@link Math#min} is a call under the extender's compiler, as it also orders NaN and signed zeros. */
    private static double lesser(double one, double other) {
        return one < other ? one : other;
    }
}
