/** The objects of resource.k8s.io: devices, and the claims that pods have on them. */
@NullMarked
package dev.trimtab.core.model.device;

import org.jspecify.annotations.NullMarked;
