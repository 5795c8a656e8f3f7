package io.numaresources.compat;

/** The reasons for which a change is not rolled out. The constants' names are the conditions' reasons. */
public enum RolloutReason {
    InvalidSpec,
    UnsupportedSetting,
    UnsupportedVersion,
    MissingAPI,
    ImagePullFailed,
    ImageChanged,
    NotAScheduler,
    ConfigurationRefused,
    ProbeTimedOut,
    ProbeNotStarted,
    RolledBack,
    RolloutFailed,
    DefaultImageFailed;

    /** Whether this is a verdict on the image and the spec, and not the fate of a revision that passed the probe. */
    public boolean isVerdict() {
        return this != RolledBack && this != RolloutFailed && this != DefaultImageFailed;
    }
}
