package io.numaresources.rollout.state;

/** The stages of a rollout, in order. The constants' names are stored in status. */
public enum RolloutStage {
    Identifying,
    Probing,
    Trial,
    RollingOut,
    Failed
}
