/** The report's formats, and the scenario that replays it. */
@NullMarked
package dev.trimtab.tools.report.write;

import org.jspecify.annotations.NullMarked;
