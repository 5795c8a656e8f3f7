package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kubernetes' rule for label selectors. */
public final class LabelSelectors {
    private static final String NAME = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
    private static final Pattern RULE = Pattern.compile(("(?<not>!\\s*)?(?<key>(?:[-a-z0-9.]{1,253}/)?%1$s)"
                    + "(?:\\s*(?<sign>!=|==?)\\s*(?<value>%1$s|)|\\s+(?<set>in|notin)\\s*\\((?<values>\\s*%1$s\\s*(?:,\\s*%1$s\\s*)*+)\\))?")
            .formatted(NAME));
    private static final Pattern COMMA_BETWEEN_RULES = Pattern.compile(",(?![^()]*\\))");

    private LabelSelectors() {}

    /** An absent selector matches nothing, and an empty one everything. */
    public static boolean matches(@Nullable LabelSelector selector, Map<String, String> labels) {
        return selector != null
                && labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                && selector.getMatchExpressions().stream()
                        .allMatch(rule -> NodeMatching.allHold(
                                List.of(new NodeSelectorRequirement(
                                        rule.getKey(), rule.getOperator(), rule.getValues())),
                                labels));
    }

    /** Reads the syntax of {@code kubectl get -l}, and throws IllegalArgumentException for anything else. */
    public static LabelSelector parse(String text) {
        var rules = new ArrayList<LabelSelectorRequirement>();
        for (String part : COMMA_BETWEEN_RULES.split(text, -1)) {
            Matcher rule = RULE.matcher(part.strip());
            if (!rule.matches() || (rule.group("not") != null && rule.end("key") < rule.end())) {
                throw new IllegalArgumentException(
                        "\"%s\" is not a rule such as app=db, tier in (a,b) or !canary".formatted(part.strip()));
            }
            rules.add(requirement(rule));
        }
        return new LabelSelector(rules, Map.of());
    }

    private static LabelSelectorRequirement requirement(Matcher rule) {
        String key = rule.group("key");
        if (rule.group("sign") != null) {
            return new LabelSelectorRequirement(
                    key, rule.group("sign").equals("!=") ? "NotIn" : "In", List.of(rule.group("value")));
        }
        if (rule.group("set") != null) {
            return new LabelSelectorRequirement(
                    key,
                    rule.group("set").equals("in") ? "In" : "NotIn",
                    Stream.of(rule.group("values").split(",", -1))
                            .map(String::strip)
                            .toList());
        }
        return new LabelSelectorRequirement(key, rule.group("not") == null ? "Exists" : "DoesNotExist", List.of());
    }
}
