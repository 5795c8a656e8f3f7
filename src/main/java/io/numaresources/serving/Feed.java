package io.numaresources.serving;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An informer that hands each object on and keeps only its version. It does so on the informer's own thread, so that
 * once the informer has synced, so has the receiver; event handlers would still be draining a queue.
 */
public final class Feed<T extends HasMetadata> implements ItemStore<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

    /** A paged list bounds memory, and is never served from a cache that is behind. */
    private static final long PAGE = 500;

    private final Map<String, String> versions = new ConcurrentHashMap<>();
    private final Supplier<T> blank;
    private final Consumer<T> onPut;
    private final Consumer<ObjectMeta> onRemove;

    private Feed(Supplier<T> blank, Consumer<T> onPut, Consumer<ObjectMeta> onRemove) {
        this.blank = blank;
        this.onPut = onPut;
        this.onRemove = onRemove;
    }

    /** Starts the informer, which retries without end. {@code onRemove} is told only the namespace and name. */
    public static <T extends HasMetadata> SharedIndexInformer<T> start(
            Informable<T> source, Supplier<T> blank, Consumer<T> onPut, Consumer<ObjectMeta> onRemove) {
        SharedIndexInformer<T> informer = source.withLimit(PAGE)
                .runnableInformer(0)
                .removeNamespaceIndex()
                .itemStore(new Feed<>(blank, onPut, onRemove))
                .exceptionHandler((_, cause) -> {
                    LOG.warn(
                            "Cannot watch {}s, and will keep trying: {}",
                            blank.get().getKind(),
                            cause.toString());
                    return true;
                });
        informer.start();
        return informer;
    }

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
        T stub = blank.get();
        stub.setMetadata(new ObjectMetaBuilder()
                .withNamespace(slash < 0 ? null : key.substring(0, slash))
                .withName(key.substring(slash + 1))
                .withResourceVersion(version)
                .build());
        return stub;
    }
}
