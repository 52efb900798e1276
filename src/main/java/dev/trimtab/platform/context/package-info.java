/** What the process gives each scaler's controller, and what it expects of one. */
@NullMarked
package dev.trimtab.platform.context;

import org.jspecify.annotations.NullMarked;
