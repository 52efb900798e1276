/** What every outgoing HTTP call shares. */
@NullMarked
package dev.trimtab.platform.http;

import org.jspecify.annotations.NullMarked;
