package io.numaresources.kubelet.topologymanager;

/**
 * The topology manager's decision, which the resource managers then try to follow.
 *
 * @param zones 0 leaves each manager to itself
 */
public record MergedHint(long zones, boolean preferred) {
    public static final MergedHint UNMANAGED = new MergedHint(0, false);
}
