/**
 * Stand-ins for the clouds: Cluster API's controllers and Xelon's HTTP API.
 * The controller reaches each as it would the real thing.
 */
@NullMarked
package dev.trimtab.lab.sandbox.cloud;

import org.jspecify.annotations.NullMarked;
