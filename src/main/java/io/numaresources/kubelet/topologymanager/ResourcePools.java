package io.numaresources.kubelet.topologymanager;

import java.util.Arrays;

/** Amounts of one resource, in pools. A pool counts toward every set of zones that has one of the pool's zones. */
public final class ResourcePools {
    /** The pool at index n is zone n alone. */
    private static final long[] SINGLE_ZONES = new long[Long.SIZE];

    static {
        Arrays.setAll(SINGLE_ZONES, zone -> 1L << zone);
    }

    private final long[] poolZones;
    private final long[] amounts;

    /** Keeps the arrays, which must not change while it is in use. */
    public ResourcePools(long[] poolZones, long[] amounts) {
        this.poolZones = poolZones;
        this.amounts = amounts;
    }

    public static ResourcePools byZone(long[] amounts) {
        return new ResourcePools(SINGLE_ZONES, amounts);
    }

    public long in(long zones) {
        long total = 0;
        for (int pool = 0; pool < amounts.length; pool++) {
            if ((poolZones[pool] & zones) != 0) {
                total += amounts[pool];
            }
        }
        return total;
    }

    /** The zones that have any. */
    public long zones() {
        long zones = 0;
        for (int pool = 0; pool < amounts.length; pool++) {
            if (amounts[pool] > 0) {
                zones |= poolZones[pool];
            }
        }
        return zones;
    }

    /** An upper bound for the chosen zones plus so many more of the candidates; exact if no pool spans zones. */
    public long atMost(long chosen, long candidates, int more) {
        long total = in(chosen);
        if (more == 0) {
            return total;
        }
        var gains = new long[Long.SIZE - Long.numberOfLeadingZeros(candidates)];
        for (int pool = 0; pool < amounts.length; pool++) {
            if ((poolZones[pool] & chosen) == 0) {
                for (long rest = poolZones[pool] & candidates; rest != 0; rest &= rest - 1) {
                    gains[Long.numberOfTrailingZeros(rest)] += amounts[pool];
                }
            }
        }
        Arrays.sort(gains);
        for (int zone = Math.max(0, gains.length - more); zone < gains.length; zone++) {
            total += gains[zone];
        }
        return total;
    }
}
