/** What needs a person now. The command `status`, the dashboard, the metrics and the alerts all show this one answer. */
@NullMarked
package dev.trimtab.core.attention;

import org.jspecify.annotations.NullMarked;
