/**
 * ResizePolicy, which sizes one container of a workload by the number of nodes.
 * A quantity is any JSON scalar, because pod templates take {@code 0.5} unquoted.
 */
@NullMarked
package dev.trimtab.api.resizer;

import org.jspecify.annotations.NullMarked;
