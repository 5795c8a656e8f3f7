package io.numaresources.runtime.client;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An informer that hands each object to a receiver and keeps only its resourceVersion. It calls the receiver on the
 * informer's own thread, so that once the informer has synced, so has the receiver. Event handlers would still be
 * draining a queue. It retries without end.
 */
public final class ForwardingInformer<T extends HasMetadata> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ForwardingInformer.class);

    /** A page is in memory whole, and an object can have 1.5 MiB. A paged list also never comes from a stale cache. */
    private static final long PAGE_SIZE = 50;

    private final Informable<T> source;
    private final Supplier<T> blank;
    private final Consumer<T> onPut;
    private final Consumer<ObjectMeta> onRemove;
    private final VersionStore store = new VersionStore();
    private volatile SharedIndexInformer<T> informer;

    private ForwardingInformer(
            Informable<T> source, Supplier<T> blank, Consumer<T> onPut, Consumer<ObjectMeta> onRemove) {
        this.source = source;
        this.blank = blank;
        this.onPut = onPut;
        this.onRemove = onRemove;
        informer = run();
    }

    /** Starts the informer. {@code onRemove} is told only the namespace and name. */
    public static <T extends HasMetadata> ForwardingInformer<T> start(
            Informable<T> source, Supplier<T> blank, Consumer<T> onPut, Consumer<ObjectMeta> onRemove) {
        return new ForwardingInformer<>(source, blank, onPut, onRemove);
    }

    private SharedIndexInformer<T> run() {
        SharedIndexInformer<T> started = source.withLimit(PAGE_SIZE)
                .runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(store)
                .exceptionHandler((_, _) -> true);
        started.start();
        return started;
    }

    public boolean hasSynced() {
        return informer.hasSynced();
    }

    /** Whether it has listed what exists, and its watch is open. */
    public boolean isWatching() {
        return informer.hasSynced() && informer.isWatching();
    }

    /** The latest resourceVersion that it has seen, or the empty string. */
    public String resourceVersion() {
        return Objects.requireNonNullElse(informer.lastSyncResourceVersion(), "");
    }

    /** Lists everything again, for when the watch has missed something, as over a dead connection. */
    public void relist() {
        informer.stop();
        informer = run();
    }

    @Override
    public void close() {
        informer.stop();
    }

    private final class VersionStore implements ItemStore<T> {
        private final Map<String, String> versions = new ConcurrentHashMap<>();

        @Override
        public String getKey(T object) {
            return Cache.metaNamespaceKeyFunc(object);
        }

        @Override
        public @Nullable T put(String key, T object) {
            String previous = versions.put(key, object.getMetadata().getResourceVersion());
            try {
                onPut.accept(object);
            } catch (RuntimeException e) {
                LOG.warn("Ignoring the {} {}: {}", object.getKind(), key, e.toString());
            }
            return previous == null ? null : stub(key, previous);
        }

        @Override
        public @Nullable T remove(String key) {
            String version = versions.remove(key);
            if (version == null) {
                return null;
            }
            T stub = stub(key, version);
            onRemove.accept(stub.getMetadata());
            return stub;
        }

        @Override
        public Stream<String> keySet() {
            return versions.keySet().stream();
        }

        @Override
        public Stream<T> values() {
            return versions.entrySet().stream().map(entry -> stub(entry.getKey(), entry.getValue()));
        }

        @Override
        public int size() {
            return versions.size();
        }

        @Override
        public @Nullable T get(String key) {
            String version = versions.get(key);
            return version == null ? null : stub(key, version);
        }

        @Override
        public boolean isFullState() {
            return false;
        }

        private T stub(String key, String version) {
            int slash = key.indexOf('/');
            var metadata = new ObjectMeta();
            metadata.setNamespace(slash < 0 ? null : key.substring(0, slash));
            metadata.setName(key.substring(slash + 1));
            metadata.setResourceVersion(version);
            T stub = blank.get();
            stub.setMetadata(metadata);
            return stub;
        }
    }
}
