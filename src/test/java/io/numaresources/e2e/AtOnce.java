package io.numaresources.e2e;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs an action for each item on a thread of its own. A parallel stream would starve the HTTP client's pool. */
final class AtOnce {
    private AtOnce() {}

    static <T> void forEach(Collection<T> items, Consumer<T> action) {
        CompletableFuture.allOf(items.stream()
                        .map(item -> CompletableFuture.runAsync(() -> action.accept(item), Thread::startVirtualThread))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    /** From sixteen clients. */
    static void forRange(int from, int to, IntConsumer action) {
        var next = new AtomicInteger(from);
        forEach(IntStream.range(0, 16).boxed().toList(), _ -> {
            for (int number = next.getAndIncrement(); number < to; number = next.getAndIncrement()) {
                action.accept(number);
            }
        });
    }
}
