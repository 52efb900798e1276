/**
 * The read-only dashboard: a short history of usage, and the routes that serve it with the page.
 * The page itself is plain JavaScript in {@code src/main/resources/dashboard}.
 */
@NullMarked
package dev.trimtab.platform.reporting.dashboard;

import org.jspecify.annotations.NullMarked;
