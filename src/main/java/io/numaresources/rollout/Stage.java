package io.numaresources.rollout;

/** The stages of a rollout, in order. The constants' names are stored in status. */
enum Stage {
    Identifying,
    Probing,
    Trial,
    RollingOut,
    Failed
}
