/**
 * etcd, the API server, the controller manager and the scheduler as local processes,
 * with their certificates and accounts, and a client that names objects as kubectl does.
 */
@NullMarked
package dev.trimtab.lab.sandbox.plane;

import org.jspecify.annotations.NullMarked;
