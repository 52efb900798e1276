/** Finds a cluster and its credentials as kubectl does, and opens a client for it. */
@NullMarked
package dev.trimtab.platform.cluster.connection;

import org.jspecify.annotations.NullMarked;
