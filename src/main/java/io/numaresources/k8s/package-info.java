/** Kubernetes' own rules and small types: quantities, versions, node matching and leases. */
@NullMarked
package io.numaresources.k8s;

import org.jspecify.annotations.NullMarked;
