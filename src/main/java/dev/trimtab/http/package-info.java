/** What every outgoing HTTP call shares. */
@NullMarked
package dev.trimtab.http;

import org.jspecify.annotations.NullMarked;
