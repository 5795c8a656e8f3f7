package io.numaresources.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.runtime.client.InClusterConfig;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The entry point of the Helm chart's hook. Helm installs CRDs but never upgrades them, so this applies the release's own. */
public final class UpgradeCrdsMain {
    private UpgradeCrdsMain() {}

    public static void main(String[] args) {
        try (KubernetesClient client = ClientMapper.whole()
                .clientBuilder()
                .withConfig(InClusterConfig.of(new ConfigBuilder()))
                .build()) {
            for (Class<? extends HasMetadata> kind :
                    List.of(NUMAResourcesOperator.class, NUMAResourcesScheduler.class)) {
                String name = HasMetadata.getFullResourceName(kind);
                client.apiextensions()
                        .v1()
                        .customResourceDefinitions()
                        .load(UpgradeCrdsMain.class.getResourceAsStream("/crds/" + name + ".yaml"))
                        .fieldManager("helm")
                        .forceConflicts()
                        .serverSideApply();
                LoggerFactory.getLogger(UpgradeCrdsMain.class).info("Applied the CRD {}", name);
            }
        }
    }
}
