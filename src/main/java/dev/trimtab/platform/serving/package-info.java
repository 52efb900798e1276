/**
 * The HTTPS server on which the API server calls us, and the certificates that the process issues for it.
 * Scalers add their routes, and register themselves at the {@code Endpoint}.
 */
@NullMarked
package dev.trimtab.platform.serving;

import org.jspecify.annotations.NullMarked;
