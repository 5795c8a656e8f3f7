package io.numaresources.e2e;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Runs an action for each item on a thread of its own. A parallel stream would starve the HTTP client's pool. */
final class AtOnce {
    private AtOnce() {}

    static <T> void forEach(Collection<T> items, Consumer<T> action) {
        CompletableFuture.allOf(items.stream()
                        .map(item -> CompletableFuture.runAsync(() -> action.accept(item), Thread::startVirtualThread))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
