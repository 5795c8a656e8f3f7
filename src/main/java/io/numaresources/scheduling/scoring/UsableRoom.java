package io.numaresources.scheduling.scoring;

import io.numaresources.k8s.Quantities;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.cache.WorkloadMix;
import java.util.Arrays;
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

    final WorkloadMix mix;
    private final FreeRoom room;
    private final int whole;

    /** For each row, a bit for each shape that counts there. */
    private final int[] counted;
    /** Makes the frequencies of the shapes that count anywhere add up to 1. */
    private final double perFrequency;
    /** The node's CPUs, by which nodes of different sizes compare. A zone has an equal share of them. */
    private final double cpus;

    private final double[] worth;

    UsableRoom(FreeRoom room, ScoreRequest request) {
        this.room = room;
        mix = request.mix;
        whole = room.zoneIds.length;
        RequestColumns columns = request.columnsOf(room);
        counted = new int[whole + 1];
        double total = 0;
        for (int shape = 0; shape < columns.shapes.length; shape++) {
            // A shape counts in each zone that could hold it, or else on the whole node.
            boolean fits = false;
            for (int row = 0; row < whole || (row == whole && !fits && room.spansZones); row++) {
                if (times(columns, shape, room.allocatable, room.start(row)) + SLACK >= 1) {
                    counted[row] |= 1 << shape;
                    fits = true;
                }
            }
            total += fits ? columns.frequencies[shape] : 0;
        }
        perFrequency = total > 0 ? 1 / total : 0;
        int cpu = Arrays.asList(room.resources).indexOf(Quantities.CPU);
        cpus = cpu < 0 ? 0 : room.allocatable[room.start(whole) + cpu];
        worth = new double[whole + 1];
        for (int row = 0; row <= whole; row++) {
            worth[row] = worth(columns, row, room.free);
        }
    }

    /** What the node's room is worth less once the pod is in these zones. A pod in several takes a like share of each. */
    double loss(ScoreRequest request, ZoneSet zones) {
        RequestColumns pod = request.columnsOf(room);
        int width = room.resources.length;
        double[] free = Arrays.copyOf(room.free, room.free.length);
        for (int column = 0; column < width; column++) {
            double inZones = 0;
            for (int row = 0; row < whole; row++) {
                inZones += zones.contains(room.zoneIds[row]) ? free[row * width + column] : 0;
            }
            double held = room.pinned[column] ? lesser(pod.held[column], inZones) : 0;
            for (int row = 0; held > 0 && row < whole; row++) {
                if (zones.contains(room.zoneIds[row])) {
                    free[row * width + column] -= held * (free[row * width + column] / inZones);
                }
            }
            int total = whole * width + column;
            free[total] -= lesser(free[total], pod.requested[column]);
            // What it takes only of the node's totals is still missing in some zone, at best in the fullest.
            double shared = room.pinned[column] && pod.requested[column] > held ? pod.requested[column] - held : 0;
            for (int row : room.fullestFirst) {
                int cell = row * width + column;
                double cut = lesser(shared, free[cell]);
                shared -= cut;
                free[cell] = lesser(free[cell] - cut, free[total]);
            }
        }
        double loss = 0;
        for (int row = 0; row <= whole; row++) {
            boolean changes = false;
            for (int cell = row * width; cell < (row + 1) * width; cell++) {
                changes |= free[cell] < room.free[cell];
            }
            loss += changes ? worth[row] - worth(pod, row, free) : 0;
        }
        return loss;
    }

    /** The worth of a row of {@code free}. What it has less than the node counts as held by one more pod. */
    private double worth(RequestColumns columns, int row, double[] free) {
        int width = room.resources.length;
        int start = row * width;
        double least = 1;
        double sum = 0;
        for (int cell = start; cell < start + width; cell++) {
            double share = room.allocatable[cell] > 0 ? free[cell] / room.allocatable[cell] : 1;
            least = lesser(least, share);
            sum += share;
        }
        double square = least * least;
        double value = row < whole || room.spansZones
                ? WHOLE * square * Math.sqrt(least)
                : UNTOUCHED_NODE * square * square * square * square;
        value += row == whole ? FULLER_NODE * sum * sum / (width * width) : 0;
        value += counted[row] == 0 ? 0 : worthOfPlaces(columns, row, free);
        return value * (row == whole ? cpus : cpus / whole);
    }

    private double worthOfPlaces(RequestColumns columns, int row, double[] free) {
        int width = room.resources.length;
        int start = row * width;
        var perSpread = new double[width];
        for (int column = 0; column < width; column++) {
            double taken = room.free[start + column] - free[start + column];
            perSpread[column] = 1 / Math.sqrt(room.lumps[start + column] + taken * taken + SLACK);
        }
        double value = 0;
        for (int shape = 0; shape < columns.shapes.length; shape++) {
            if ((counted[row] >>> shape & 1) != 0) {
                int places = (int) lesser(times(columns, shape, free, start) + SLACK, PLACES.length - 2);
                double toCome = toCome(columns, shape, places + 1, start, free, perSpread);
                double asItIs = columns.frequencies[shape]
                        * perFrequency
                        * (PLACES[places] + (PLACES[places + 1] - PLACES[places]) * toCome);
                double ifWaiting = columns.shapes[shape].waiting() ? WAITING * (places > 0 ? 1 : toCome) : 0;
                value += (asItIs + ifWaiting) / times(columns, shape, room.allocatable, start);
            }
        }
        return value;
    }

    /** How many times the shape goes into the row of the table that begins at {@code start}. */
    private static double times(RequestColumns columns, int shape, double[] table, int start) {
        int width = columns.resources.length;
        double times = Double.MAX_VALUE;
        for (int column = 0; column < width; column++) {
            double reciprocal = columns.reciprocals[shape * width + column];
            if (reciprocal > 0) {
                times = lesser(times, table[start + column] * reciprocal);
            }
        }
        return times;
    }

    /** The worth of a place that is not there yet, by how likely it is that enough of the pods end. */
    private double toCome(RequestColumns columns, int shape, int places, int start, double[] free, double[] perSpread) {
        double margin = 1 / SLACK;
        for (int column = 0; column < perSpread.length; column++) {
            double needed = places * columns.amounts[shape * perSpread.length + column];
            double now = free[start + column];
            double all = room.allocatable[start + column];
            if (needed > all * (1 + SLACK)) {
                return 0;
            }
            if (needed > now) {
                margin = lesser(margin, (now + ENDING * (all - now) - needed) * perSpread[column]);
            }
        }
        double x = SHARPNESS * margin;
        return PLACE_TO_COME * (1 + x / Math.sqrt(1 + x * x)) / 2;
    }

    /** {@link Math#min} is a call under the extender's compiler, as it also orders NaN and signed zeros. */
    private static double lesser(double one, double other) {
        return one < other ? one : other;
    }
}
