package io.numaresources.runtime.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenReviewerTest {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final String KNOWN =
            "status: {authenticated: true, user: {username: ann, uid: u1, groups: [g], extra: {scopes: [s]}}}";

    private final List<JsonNode> asked = new ArrayList<>();

    @Test
    void theWholeIdentityOfTheTokenIsPutToTheAuthorizer() {
        assertThat(review(KNOWN, "status: {allowed: true}")).isEqualTo(ScrapeDecision.ALLOWED);

        assertThat(asked).containsExactly(yaml("token: secret"), yaml("""
                {user: ann, uid: u1, groups: [g], extra: {scopes: [s]}, nonResourceAttributes: {path: /metrics, verb: get}}
                """));
    }

    @Test
    void anythingButAYesIsARejection() {
        assertThat(review(KNOWN, "status: {allowed: false}")).isEqualTo(ScrapeDecision.FORBIDDEN);
        assertThat(review(KNOWN, "{}")).isEqualTo(ScrapeDecision.FORBIDDEN);
        assertThat(review("status: {error: expired}", "status: {allowed: true}"))
                .isEqualTo(ScrapeDecision.UNAUTHENTICATED);
        assertThat(new TokenReviewer(
                                _ -> {
                                    throw new KubernetesClientException("away");
                                },
                                review -> review)
                        .apply("secret"))
                .isEqualTo(ScrapeDecision.UNREVIEWED);
    }

    private ScrapeDecision review(String identity, String permissions) {
        return new TokenReviewer(
                        review -> answer(review.getSpec(), identity, TokenReview.class),
                        review -> answer(review.getSpec(), permissions, SubjectAccessReview.class))
                .apply("secret");
    }

    private <T> T answer(Object question, String answer, Class<T> type) {
        asked.add(JSON.convertValue(question, JsonNode.class));
        return JSON.convertValue(yaml(answer), type);
    }

    private static JsonNode yaml(String text) {
        return JSON.unmarshal("---\n" + text, JsonNode.class);
    }
}
