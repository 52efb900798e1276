/** Past Decisions, kept in ConfigMaps so that they outlive the leader. */
@NullMarked
package dev.trimtab.platform.reporting.history;

import org.jspecify.annotations.NullMarked;
