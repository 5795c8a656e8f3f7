package io.numaresources.kubelet.cpumanager;

import io.numaresources.kubelet.cpumanager.CpuTopology.Level;
import io.numaresources.model.machine.CpuSet;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The kubelet's way to pick CPUs: whole zones and sockets, then whole cores, then single threads, always from where the
 * fewest are free.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/cpu_assignment.go">cpu_assignment.go</a>
 */
public final class CpuAccumulator {
    private final CpuTopology layout;
    private final BitSet free;
    private final BitSet picked = new BitSet();
    private final int[] freeInOuter;
    private final int[] freeInInner;
    private final int[] freeInCore;
    private int needed;

    private CpuAccumulator(CpuTopology layout, CpuSet candidates, int count) {
        this.layout = layout;
        this.free = candidates.toBitSet();
        this.needed = count;
        this.freeInOuter = new int[layout.outer.cpusOfUnit.length];
        this.freeInInner = new int[layout.inner.cpusOfUnit.length];
        this.freeInCore = new int[layout.cores.cpusOfUnit.length];
        for (int cpu = free.nextSetBit(0); cpu >= 0; cpu = free.nextSetBit(cpu + 1)) {
            count(cpu, 1);
        }
    }

    /** There must be enough candidates. */
    public static CpuSet pick(CpuTopology layout, CpuSet candidates, int count) {
        return count == 0 ? CpuSet.EMPTY : new CpuAccumulator(layout, candidates, count).pick();
    }

    private CpuSet pick() {
        takeWhole(layout.outer, freeInOuter, outerUnits());
        takeWhole(layout.inner, freeInInner, innerUnits());
        takeWhole(layout.cores, freeInCore, cores());
        if (needed > 0) {
            for (int core : cores()) {
                for (int cpu : layout.cores.cpusOfUnit[core]) {
                    if (needed > 0 && free.get(cpu)) {
                        take(cpu);
                    }
                }
            }
        }
        return CpuSet.copyOf(picked);
    }

    /** Where sockets differ in size, one can pass for free with CPUs in use. The kubelet then hands those out too. */
    private void takeWhole(Level level, int[] freeIn, int[] units) {
        for (int unit : units) {
            if (freeIn[unit] == level.fullSize[unit] && needed >= level.cpusOfUnit[unit].length) {
                for (int cpu : level.cpusOfUnit[unit]) {
                    take(cpu);
                }
            }
        }
    }

    private void take(int cpu) {
        picked.set(cpu);
        needed--;
        if (free.get(cpu)) {
            free.clear(cpu);
            count(cpu, -1);
        }
    }

    private void count(int cpu, int change) {
        freeInOuter[layout.outer.unitOfCpu[cpu]] += change;
        freeInInner[layout.inner.unitOfCpu[cpu]] += change;
        freeInCore[layout.cores.unitOfCpu[cpu]] += change;
    }

    private int[] outerUnits() {
        var all = new int[freeInOuter.length];
        Arrays.setAll(all, unit -> unit);
        return fullestFirst(new int[] {0}, new int[][] {all}, freeInOuter);
    }

    private int[] innerUnits() {
        return fullestFirst(outerUnits(), layout.outer.parts, freeInInner);
    }

    private int[] cores() {
        return fullestFirst(innerUnits(), layout.inner.parts, freeInCore);
    }

    /** The parts that have free CPUs, parent by parent, and within a parent by their free count and then their id. */
    private static int[] fullestFirst(int[] parents, int[][] partsOf, int[] freeIn) {
        var order = new int[freeIn.length];
        var listed = new boolean[freeIn.length];
        int size = 0;
        for (int parent : parents) {
            int start = size;
            for (int part : partsOf[parent]) {
                if (freeIn[part] > 0 && !listed[part]) {
                    listed[part] = true;
                    int at = size++;
                    for (; at > start && freeIn[order[at - 1]] > freeIn[part]; at--) {
                        order[at] = order[at - 1];
                    }
                    order[at] = part;
                }
            }
        }
        return Arrays.copyOf(order, size);
    }
}
