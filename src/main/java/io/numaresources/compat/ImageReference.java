package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A container image's name, in parts. An absent tag or digest is empty. */
public record ImageReference(String repository, String tag, String digest) {
    private static final int MAX_LENGTH = 512;
    private static final String HOST = "(?:[A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+])(?::\\d+)?";
    private static final String PATH = "[a-z0-9](?:[a-z0-9._/-]*[a-z0-9])?";
    private static final Pattern FORM = Pattern.compile("((?:" + HOST + "/)?" + PATH
            + ")(?::(\\w[\\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}))?");
    private static final Pattern RELEASE_TAG = Pattern.compile("v?\\d+\\.\\d+.*");
    private static final String OPENSHIFT_REPOSITORY = "noderesourcetopology-scheduler";

    public static Optional<ImageReference> parse(String text) {
        Matcher matcher = FORM.matcher(text);
        if (text.length() > MAX_LENGTH || !matcher.matches()) {
            return Optional.empty();
        }
        return Optional.of(new ImageReference(
                matcher.group(1), requireNonNullElse(matcher.group(2), ""), requireNonNullElse(matcher.group(3), "")));
    }

    /** The first release of a Kubernetes minor, which is the only one that is sure to exist. */
    public static ImageReference firstOfMinor(String repository, int minor) {
        return new ImageReference(repository, "v1.%d.0".formatted(minor), "");
    }

    /** What the name claims the image to be. Mirrors keep the last part of a repository's name, so only that counts. */
    public Optional<SchedulerVersion> claimedVersion() {
        String name = repository.substring(repository.lastIndexOf('/') + 1);
        boolean known = name.equals("kube-scheduler")
                || name.equals("scheduler-plugins")
                || name.startsWith(OPENSHIFT_REPOSITORY);
        return known && RELEASE_TAG.matcher(tag).matches() ? SchedulerVersion.fromTag(tag) : Optional.empty();
    }

    /** The version of a scheduler from this repository that prints none. Of OpenShift's, only 4.12 and 4.13 do that. */
    public Optional<SchedulerVersion> versionIfUnstamped() {
        if (!repository.contains(OPENSHIFT_REPOSITORY)) {
            return Optional.empty();
        }
        return SchedulerVersion.fromTag(repository.endsWith("rhel8") ? "4.12" : "4.13");
    }

    /** Runtimes report a repository in full, where users may leave out the default registry. */
    public boolean sameRepository(ImageReference other) {
        return shortName().equals(other.shortName());
    }

    private String shortName() {
        return repository.replaceFirst("^docker\\.io/(library/)?", "");
    }

    @Override
    public String toString() {
        return repository + (tag.isEmpty() ? "" : ":" + tag) + (digest.isEmpty() ? "" : "@" + digest);
    }
}
