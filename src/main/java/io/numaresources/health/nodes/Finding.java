package io.numaresources.health.nodes;

/** One fault of one node. Its texts hold no time, so that an unchanged fault causes no write. */
public record Finding(NodeFault reason, String cause, String fix) {
    /** Causes quote reports, which others write. */
    static final int MAX_TEXT_LENGTH = 300;

    public Finding {
        cause = shortened(cause);
        fix = shortened(fix);
    }

    public String sentences() {
        return cause + ". Fix: " + fix + ".";
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_LENGTH - 3)) + "...";
    }
}
