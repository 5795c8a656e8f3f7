package io.numaresources.scheduling.gang;

import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.InterPodRules;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The domains, such as racks, in which to try a gang whose members must all be in one. */
final class GangDomains {
    private GangDomains() {}

    /** Runs the search within each domain until it succeeds, or once on all nodes if the members need not be together. */
    static boolean anyOf(
            List<GangMember> members, InterPodRules rules, List<String> nodes, Predicate<List<String>> search) {
        Applicant first = members.getFirst().applicant();
        String key = first.constraints().affinity().stream()
                .filter(term -> members.stream()
                        .map(GangMember::applicant)
                        .allMatch(member ->
                                member.constraints().affinity().contains(term) && member.selects(term, member)))
                .map(PodAffinityTerm::getTopologyKey)
                .findFirst()
                .orElse(null);
        if (key == null) {
            return search.test(nodes);
        }
        var byDomain = new TreeMap<String, List<String>>();
        for (String node : nodes) {
            String domain = rules.domain(node, key);
            if (domain != null) {
                byDomain.computeIfAbsent(domain, _ -> new ArrayList<>()).add(node);
            }
        }
        return byDomain.values().stream().anyMatch(search);
    }
}
