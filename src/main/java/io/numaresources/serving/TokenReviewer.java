package io.numaresources.serving;

import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import io.fabric8.kubernetes.api.model.authentication.UserInfo;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the API server whose token this is, and whether they may read metrics. */
record TokenReviewer(KubernetesClient client) implements Function<String, Access> {
    static final String PATH = "/metrics";
    private static final Logger LOG = LoggerFactory.getLogger(TokenReviewer.class);

    @Override
    public Access apply(String token) {
        try {
            TokenReviewStatus review = client.tokenReviews()
                    .create(new TokenReviewBuilder()
                            .withNewSpec()
                            .withToken(token)
                            .endSpec()
                            .build())
                    .getStatus();
            if (!Boolean.TRUE.equals(review.getAuthenticated())) {
                return Access.UNAUTHENTICATED;
            }
            return mayRead(review.getUser()) ? Access.ALLOWED : Access.FORBIDDEN;
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot review a scraper's token: {}", e.getMessage());
            return Access.UNREVIEWED;
        }
    }

    private boolean mayRead(UserInfo user) {
        SubjectAccessReview question = new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user.getUsername())
                .withUid(user.getUid())
                .withGroups(user.getGroups())
                .withExtra(user.getExtra())
                .withNewNonResourceAttributes(PATH, "get")
                .endSpec()
                .build();
        return Boolean.TRUE.equals(client.authorization()
                .v1()
                .subjectAccessReview()
                .create(question)
                .getStatus()
                .getAllowed());
    }
}
