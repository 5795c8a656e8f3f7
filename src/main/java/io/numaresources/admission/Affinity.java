package io.numaresources.admission;

/**
 * The topology manager's decision, which the resource managers then try to follow.
 *
 * @param zones 0 leaves each manager to itself
 */
record Affinity(long zones, boolean preferred) {
    static final Affinity UNMANAGED = new Affinity(0, false);
}
