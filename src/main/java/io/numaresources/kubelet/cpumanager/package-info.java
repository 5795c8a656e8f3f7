/** The model of the CPU manager's static policy. */
@NullMarked
package io.numaresources.kubelet.cpumanager;

import org.jspecify.annotations.NullMarked;
