/**
 * Reads from the API server: informers and usage polling that keep the view current, discovery and fresh reads.
 * Nothing here writes; that is the job of {@code actuation}.
 */
@NullMarked
package dev.trimtab.platform.cluster;

import org.jspecify.annotations.NullMarked;
