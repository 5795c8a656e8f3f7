package io.numaresources.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the API server whose token this is, and whether they may read metrics. */
record TokenReviewer(Poster api) implements Function<String, Access> {
    static final String PATH = "/metrics";
    private static final Logger LOG = LoggerFactory.getLogger(TokenReviewer.class);

    interface Poster {
        JsonNode post(String path, JsonNode body) throws IOException;
    }

    static TokenReviewer through(ApiClient client) {
        return new TokenReviewer((path, body) -> client.call("POST", path, body, JsonNode.class));
    }

    static TokenReviewer through(KubernetesClient client) {
        return new TokenReviewer((path, body) ->
                client.getKubernetesSerialization().unmarshal(client.raw(path, "POST", body), JsonNode.class));
    }

    @Override
    public Access apply(String token) {
        try {
            JsonNode review = ask("authentication.k8s.io/v1", "TokenReview", object().put("token", token));
            if (!review.path("authenticated").booleanValue()) {
                return Access.UNAUTHENTICATED;
            }
            return mayRead(review.path("user")) ? Access.ALLOWED : Access.FORBIDDEN;
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot review a scraper's token: {}", e.getMessage());
            return Access.UNREVIEWED;
        }
    }

    private boolean mayRead(JsonNode user) throws IOException {
        ObjectNode question = object();
        question.set("user", user.get("username"));
        question.set("uid", user.get("uid"));
        question.set("groups", user.get("groups"));
        question.set("extra", user.get("extra"));
        question.putObject("nonResourceAttributes").put("path", PATH).put("verb", "get");
        return ask("authorization.k8s.io/v1", "SubjectAccessReview", question)
                .path("allowed")
                .booleanValue();
    }

    /** Returns the review's status. */
    private JsonNode ask(String apiVersion, String kind, ObjectNode spec) throws IOException {
        ObjectNode review = object().put("apiVersion", apiVersion).put("kind", kind);
        review.set("spec", spec);
        return api.post("/apis/" + apiVersion + "/" + kind.toLowerCase(Locale.ROOT) + "s", review)
                .path("status");
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
