package io.numaresources.health.nodes;

import io.numaresources.k8s.ShortText;

/** One fault of one node. Its texts hold no time, so that an unchanged fault causes no write. */
public record Finding(NodeFault reason, String cause, String fix) {
    /** Causes quote reports, which others write. */
    static final int MAX_TEXT_LENGTH = 300;

    public Finding {
        cause = ShortText.truncated(cause, MAX_TEXT_LENGTH);
        fix = ShortText.truncated(fix, MAX_TEXT_LENGTH);
    }

    public String sentences() {
        return cause + ". Fix: " + fix + ".";
    }
}
