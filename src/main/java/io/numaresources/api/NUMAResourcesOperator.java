package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The singleton custom resource that asks for exporters. */
@Group("nodetopology.openshift.io")
@Version("v1")
@ShortNames("numaresop")
@JsonClassDescription("Runs the exporters that publish each node's NUMA zones as a NodeResourceTopology.")
@JsonIgnoreProperties(ignoreUnknown = true)
@AdditionalPrinterColumn(name = "Available", jsonPath = ".status.conditions[?(@.type==\"Available\")].status")
@AdditionalPrinterColumn(name = "Progressing", jsonPath = ".status.conditions[?(@.type==\"Progressing\")].status")
@AdditionalPrinterColumn(name = "TopologyReady", jsonPath = ".status.conditions[?(@.type==\"TopologyReady\")].status")
@AdditionalPrinterColumn(name = "Degraded", jsonPath = ".status.conditions[?(@.type==\"Degraded\")].status")
@AdditionalPrinterColumn(
        name = "Problem",
        jsonPath = ".status.conditions[?(@.type==\"Degraded\")].message",
        priority = 1)
public class NUMAResourcesOperator extends CustomResource<NUMAResourcesOperatorSpec, NUMAResourcesOperatorStatus> {
    /** The only name that an object of this kind may have. */
    public static final String NAME = "numaresourcesoperator";

    private static final long serialVersionUID = 1L;
}
