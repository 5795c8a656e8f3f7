package io.numaresources.kubelet.topologymanager;

import java.util.List;

/**
 * A family of zone sets that can serve a request, described without listing them, as 34 zones have 17 billion subsets.
 *
 * @param zones every member is a subset of these
 * @param indivisible the only member is {@code zones} itself; otherwise a superset of a member is a member
 * @param anchors a member has a zone of each: they are where the resources of the pod's init containers lie
 */
public record HintSet(long zones, boolean indivisible, List<ResourceNeed> needs, List<Long> anchors) {

    public boolean accepts(long candidate) {
        return mayAccept(candidate, 0, 0);
    }

    /** False only if no member is made of the chosen zones and so many more of the candidates. */
    boolean mayAccept(long chosen, long candidates, int more) {
        long usable = more == 0 ? 0 : candidates & zones;
        if ((chosen & ~zones) != 0
                || Long.bitCount(usable) < more
                || (indivisible && Long.bitCount(chosen) + more != Long.bitCount(zones))) {
            return false;
        }
        for (long anchor : anchors) {
            if ((anchor & (chosen | usable)) == 0) {
                return false;
            }
        }
        for (ResourceNeed need : needs) {
            if (need.available().atMost(chosen, usable, more) < need.amount()) {
                return false;
            }
        }
        return true;
    }

    /** The zones that any member can do without. */
    long spare() {
        if (indivisible) {
            return 0;
        }
        long spare = zones;
        for (long anchor : anchors) {
            spare &= ~anchor;
        }
        for (ResourceNeed need : needs) {
            spare &= need.amount() > 0 ? ~need.available().zones() : -1L;
        }
        return spare;
    }
}
