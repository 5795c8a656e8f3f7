package io.numaresources.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares text with a file, which UPDATE_GOLDEN=1 rewrites first. */
public final class Golden {
    private Golden() {}

    public static void check(Path file, String text) throws IOException {
        if (System.getenv("UPDATE_GOLDEN") != null) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
        assertThat(file).hasContent(text);
    }
}
