/** The resizer: an add-on's size from the size of the cluster. */
@NullMarked
package dev.trimtab.scaler.resizer;

import org.jspecify.annotations.NullMarked;
