/** Line charts as SVG. */
@NullMarked
package dev.trimtab.tools.chart;

import org.jspecify.annotations.NullMarked;
