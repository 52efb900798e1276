/** How the process shares its threads among namespaces, and how it notices that one of them has died or is stuck. */
@NullMarked
package dev.trimtab.platform.threads;

import org.jspecify.annotations.NullMarked;
