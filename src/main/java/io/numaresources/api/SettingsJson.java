package io.numaresources.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;

/** Settings as the value of an environment variable. */
final class SettingsJson {
    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private SettingsJson() {}

    static String write(Object settings) {
        try {
            // The kubelet expands $(NAME) in a variable's value, and users' text must stay text.
            return JSON.writeValueAsString(settings).replace("$", "\\u0024");
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    static <T> T read(String variable, String json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(variable + " is not valid: " + e.getOriginalMessage(), e);
        }
    }
}
