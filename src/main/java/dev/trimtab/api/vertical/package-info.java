/**
 * The kinds of {@code autoscaling.k8s.io/v1}, field for field as upstream has them.
 * The CRDs are generated from these types.
 */
@NullMarked
package dev.trimtab.api.vertical;

import org.jspecify.annotations.NullMarked;
