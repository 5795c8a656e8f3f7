package io.numaresources.serving;

import static io.numaresources.standin.StandInNode.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenReviewerTest {
    private static final String KNOWN =
            "status: {authenticated: true, user: {username: ann, uid: u1, groups: [g], extra: {scopes: [s]}}}";

    private final List<JsonNode> asked = new ArrayList<>();

    @Test
    void theWholeIdentityOfTheTokenIsPutToTheAuthorizer() {
        assertThat(review(KNOWN, "status: {allowed: true}")).isEqualTo(Access.ALLOWED);

        assertThat(asked).containsExactly(yaml("token: secret"), yaml("""
                {user: ann, uid: u1, groups: [g], extra: {scopes: [s]}, nonResourceAttributes: {path: /metrics, verb: get}}
                """));
    }

    @Test
    void anythingButAYesIsARefusal() {
        assertThat(review(KNOWN, "status: {allowed: false}")).isEqualTo(Access.FORBIDDEN);
        assertThat(review(KNOWN, "{}")).isEqualTo(Access.FORBIDDEN);
        assertThat(review("status: {error: expired}", "status: {allowed: true}"))
                .isEqualTo(Access.UNAUTHENTICATED);
        assertThat(new TokenReviewer((_, _) -> {
                            throw new IOException("away");
                        })
                        .apply("secret"))
                .isEqualTo(Access.UNREVIEWED);
    }

    private Access review(String identity, String rights) {
        return new TokenReviewer((path, body) -> {
                    asked.add(body.get("spec"));
                    return yaml(path.endsWith("/tokenreviews") ? identity : rights);
                })
                .apply("secret");
    }
}
