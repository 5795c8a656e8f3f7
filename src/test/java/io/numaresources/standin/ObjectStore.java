package io.numaresources.standin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** The objects of a {@link StandInApi}, and their recent changes. */
public final class ObjectStore {
    private static final int CHANGES_KEPT = 1_000;

    record Change(long version, String plural, String type, ObjectNode object) {}

    private final Map<String, ObjectNode> objects = new TreeMap<>();
    private final TreeMap<Long, Change> changes = new TreeMap<>();
    private long version = 1;
    private long forgotten;

    /** Creates or replaces the object, and returns it as stored. */
    public synchronized ObjectNode put(String plural, ObjectNode given) {
        ObjectNode object = given.deepCopy();
        ObjectNode metadata = object.withObjectProperty("metadata");
        String key = key(
                plural,
                metadata.path("namespace").asText(),
                metadata.path("name").asText());
        ObjectNode before = objects.put(key, object);
        if (before == null) {
            metadata.put("uid", UUID.randomUUID().toString()).put("generation", 1);
            metadata.put(
                    "creationTimestamp",
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        } else {
            List.of("uid", "generation", "creationTimestamp")
                    .forEach(field -> metadata.set(field, before.get("metadata").get(field)));
        }
        record(plural, before == null ? "ADDED" : "MODIFIED", object);
        return object.deepCopy();
    }

    public synchronized Optional<ObjectNode> get(String plural, String namespace, String name) {
        return Optional.ofNullable(objects.get(key(plural, namespace, name))).map(ObjectNode::deepCopy);
    }

    public synchronized void remove(String plural, String namespace, String name) {
        ObjectNode gone = objects.remove(key(plural, namespace, name));
        if (gone != null) {
            record(plural, "DELETED", gone.deepCopy());
        }
    }

    public synchronized List<ObjectNode> all(String plural) {
        return objects.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(plural + "/"))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Makes changes that no watch sees, as the watches expire meanwhile. */
    public synchronized void unseen(Runnable edits) {
        edits.run();
        changes.clear();
        forgotten = ++version;
        notifyAll();
    }

    /** Makes changes that no watch sees, and leaves the watches open. */
    public synchronized void unheard(Runnable edits) {
        long before = version;
        edits.run();
        changes.tailMap(before, false).clear();
    }

    synchronized long version() {
        return version;
    }

    /** Waits for the change that follows that version. Empty if it has been forgotten. */
    synchronized Optional<Change> after(long seen) throws InterruptedException {
        while (seen >= forgotten && changes.higherKey(seen) == null) {
            wait();
        }
        return seen < forgotten
                ? Optional.empty()
                : Optional.of(changes.higherEntry(seen).getValue());
    }

    private void record(String plural, String type, ObjectNode object) {
        object.withObjectProperty("metadata").put("resourceVersion", Long.toString(++version));
        changes.put(version, new Change(version, plural, type, object));
        if (changes.size() > CHANGES_KEPT) {
            forgotten = changes.pollFirstEntry().getKey();
        }
        notifyAll();
    }

    private static String key(String plural, String namespace, String name) {
        return plural + "/" + namespace + "/" + name;
    }
}
