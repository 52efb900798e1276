/**
 * The node scaler on a running cluster: watches, pipelines, writes to Nodes, calls to the provider, and reports.
 * It decides nothing; it feeds {@code NodeScaler} and carries out its plans.
 */
@NullMarked
package dev.trimtab.scaler.nodes.live;

import org.jspecify.annotations.NullMarked;
