/**
 * The journal of Decisions, and what renders it: logs, Kubernetes Events, metrics and the HTTP API.
 * It knows no scaler; everything it shows is in the Decision.
 */
@NullMarked
package dev.trimtab.platform.reporting;

import org.jspecify.annotations.NullMarked;
