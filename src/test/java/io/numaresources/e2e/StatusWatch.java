package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.TopologyStatus;
import io.numaresources.health.nodes.NodeFault;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows status.topology. It prints how long each change took to show, for whoever wants the figure. */
final class StatusWatch implements AutoCloseable {
    private final Lab lab;
    private final SharedIndexInformer<NUMAResourcesOperator> informer;

    StatusWatch(Lab lab) {
        this.lab = lab;
        informer = lab.client().resources(NUMAResourcesOperator.class).inform();
    }

    Optional<TopologyStatus> now() {
        return informer.getStore().list().stream()
                .map(NUMAResourcesOperator::getStatus)
                .filter(Objects::nonNull)
                .flatMap(status -> Stream.ofNullable(status.topology()))
                .findAny();
    }

    TopologyStatus await(String what, Predicate<TopologyStatus> test) {
        Instant start = Instant.now();
        try {
            TopologyStatus found = lab.awaitValue(what, () -> now().orElse(null), test);
            System.out.printf(
                    "    status: %s after %.1f s%n",
                    what, Duration.between(start, Instant.now()).toMillis() / 1e3);
            return found;
        } catch (AssertionError e) {
            throw new AssertionError(now() + "\n" + e.getMessage(), e);
        }
    }

    /** Waits for the node to be in the state with the fault, which must come with a fix. */
    void awaitFault(String node, String state, NodeFault fault, String cause) {
        TopologyStatus status = await(
                "%s %s with %s".formatted(node, state, fault),
                found -> entry(found, node).anyMatch(entry -> entry.state().equals(state))
                        && faults(found, node, fault)
                                .anyMatch(each -> each.cause().contains(cause)));
        assertThat(faults(status, node, fault))
                .singleElement()
                .satisfies(each -> assertThat(each.fix()).isNotBlank());
    }

    void awaitNoFault(String node, NodeFault fault) {
        await(
                node + " rid of " + fault,
                status -> faults(status, node, fault).findAny().isEmpty());
    }

    void awaitHealthy(String node) {
        await(node + " healthy", status -> entry(status, node).findAny().isEmpty());
    }

    Event awaitEvent(String objectName, String reason) {
        return lab.awaitValue(
                        "the Event %s about %s".formatted(reason, objectName),
                        () -> lab.client()
                                .v1()
                                .events()
                                .inAnyNamespace()
                                .withField("involvedObject.name", objectName)
                                .withField("reason", reason)
                                .list()
                                .getItems(),
                        events -> !events.isEmpty())
                .getLast();
    }

    /** Status leaves out an empty list. */
    static <T> List<T> listed(List<T> list) {
        return list == null ? List.of() : list;
    }

    private static Stream<TopologyStatus.Node> entry(TopologyStatus status, String node) {
        return listed(status.worstNodes()).stream().filter(entry -> entry.name().equals(node));
    }

    private static Stream<TopologyStatus.Fault> faults(TopologyStatus status, String node, NodeFault fault) {
        return entry(status, node)
                .flatMap(entry -> entry.faults().stream())
                .filter(each -> each.reason().equals(fault.name()));
    }

    @Override
    public void close() {
        informer.stop();
    }
}
