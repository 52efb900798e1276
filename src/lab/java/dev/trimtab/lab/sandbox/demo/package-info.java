/**
 * Plays the examples of deploy/examples side by side on a sandbox, and checks each against the API server.
 * The demo command and the integration tests share all of it.
 */
@NullMarked
package dev.trimtab.lab.sandbox.demo;

import org.jspecify.annotations.NullMarked;
