package io.numaresources.runtime.metrics;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewSpec;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import io.fabric8.kubernetes.api.model.authentication.UserInfo;
import io.fabric8.kubernetes.api.model.authorization.v1.NonResourceAttributes;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two reviews by which the API server tells whose token this is, and whether they may read metrics. */
record TokenReviewer(UnaryOperator<TokenReview> authenticate, UnaryOperator<SubjectAccessReview> authorize)
        implements Function<String, ScrapeDecision> {
    static final String PATH = "/metrics";

    private static final Logger LOG = LoggerFactory.getLogger(TokenReviewer.class);

    static TokenReviewer through(KubernetesClient client) {
        return new TokenReviewer(
                review -> client.resource(review).create(),
                review -> client.resource(review).create());
    }

    @Override
    public ScrapeDecision apply(String token) {
        var review = new TokenReview();
        review.setMetadata(new ObjectMeta());
        review.setSpec(new TokenReviewSpec(List.of(), token));
        try {
            TokenReviewStatus status = authenticate.apply(review).getStatus();
            if (status == null || !Boolean.TRUE.equals(status.getAuthenticated())) {
                return ScrapeDecision.UNAUTHENTICATED;
            }
            return mayRead(status.getUser()) ? ScrapeDecision.ALLOWED : ScrapeDecision.FORBIDDEN;
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot review a scraper's token: {}", e.getMessage());
            return ScrapeDecision.UNREVIEWED;
        }
    }

    private boolean mayRead(UserInfo user) {
        var question = new SubjectAccessReviewSpec();
        question.setUser(user.getUsername());
        question.setUid(user.getUid());
        question.setGroups(user.getGroups());
        question.setExtra(user.getExtra());
        question.setNonResourceAttributes(new NonResourceAttributes(PATH, "get"));
        var review = new SubjectAccessReview();
        review.setMetadata(new ObjectMeta());
        review.setSpec(question);
        var answer = authorize.apply(review).getStatus();
        return answer != null && Boolean.TRUE.equals(answer.getAllowed());
    }
}
