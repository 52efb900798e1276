/** Sizes the workloads that were read, and packs their pods. It does no input or output. */
@NullMarked
package dev.trimtab.tools.report.advice;

import org.jspecify.annotations.NullMarked;
