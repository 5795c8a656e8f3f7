package io.numaresources.reporting;

import io.numaresources.api.ExporterSettings.PodGlob;
import io.numaresources.k8s.PodName;
import java.util.List;

/** The pods that a user wants left out of the standard fields. */
public record PodExcludes(List<PodGlob> globs) {
    public boolean excludes(PodName pod) {
        return globs.stream()
                .anyMatch(glob -> matches(glob.namespace(), pod.namespace()) && matches(glob.name(), pod.name()));
    }

    /** Knows {@code *}, {@code ?} and {@code [a-z]}. A regular expression could backtrack without end. */
    private static boolean matches(String glob, String text) {
        int at = 0;
        int retryGlob = -1;
        int retryText = 0;
        int position = 0;
        while (position < text.length()) {
            if (at < glob.length() && glob.charAt(at) == '*') {
                retryGlob = ++at;
                retryText = position;
                continue;
            }
            int next = at < glob.length() ? afterMatch(glob, at, text.charAt(position)) : -1;
            if (next >= 0) {
                at = next;
                position++;
            } else if (retryGlob >= 0) {
                at = retryGlob;
                position = ++retryText;
            } else {
                return false;
            }
        }
        return glob.substring(at).chars().allMatch(rest -> rest == '*');
    }

    /** Where the glob goes on if its term at {@code at} takes the character, or else -1. */
    private static int afterMatch(String glob, int at, char character) {
        int end = glob.charAt(at) == '[' ? glob.indexOf(']', at) : -1;
        if (end < 0) {
            return glob.charAt(at) == '?' || glob.charAt(at) == character ? at + 1 : -1;
        }
        boolean negated = glob.charAt(at + 1) == '^';
        boolean found = false;
        int term = negated ? at + 2 : at + 1;
        while (term < end) {
            int last = term + 2 < end && glob.charAt(term + 1) == '-' ? term + 2 : term;
            found |= glob.charAt(term) <= character && character <= glob.charAt(last);
            term = last + 1;
        }
        return found != negated ? end + 1 : -1;
    }
}
