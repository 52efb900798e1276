/**
 * Stand-ins for the clouds: Cluster API's controllers, Xelon's HTTP API and an externalgrpc server.
 * The controller reaches each as it would the real thing.
 */
@NullMarked
package dev.trimtab.sandbox.cloud;

import org.jspecify.annotations.NullMarked;
