package io.numaresources.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A JSON value that knows its path, so that every complaint can name it. */
record JsonField(String path, JsonNode json) {

    JsonField get(String name) {
        require(json.isObject(), "an object");
        return new JsonField(path.isEmpty() ? name : path + "." + name, json.path(name));
    }

    boolean isAbsent() {
        return json.isMissingNode() || json.isNull();
    }

    String text() {
        require(json.isTextual(), "a string");
        return json.textValue();
    }

    boolean bool() {
        require(json.isBoolean(), "true or false");
        return json.booleanValue();
    }

    long number() {
        require(json.isIntegralNumber() && json.canConvertToLong() && json.longValue() >= 0, "a whole number from 0");
        return json.longValue();
    }

    int below(int limit) {
        require(number() < limit, "below " + limit);
        return json.intValue();
    }

    int[] eachBelow(int limit) {
        return itemsIfAny().stream().mapToInt(item -> item.below(limit)).toArray();
    }

    List<JsonField> items() {
        require(json.isArray(), "a list");
        return IntStream.range(0, json.size())
                .mapToObj(index -> new JsonField(path + "[" + index + "]", json.get(index)))
                .toList();
    }

    List<JsonField> itemsIfAny() {
        return isAbsent() ? List.of() : items();
    }

    Map<String, JsonField> members() {
        require(json.isObject(), "an object");
        var members = new LinkedHashMap<String, JsonField>();
        json.properties().forEach(member -> members.put(member.getKey(), get(member.getKey())));
        return members;
    }

    /** Adds this field's path to whatever the conversion complains of. */
    <T> T convert(Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    path + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    void require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalArgumentException(
                    (path.isEmpty() ? "a sequence" : path) + (isAbsent() ? " is missing" : " must be " + expected));
        }
    }
}
