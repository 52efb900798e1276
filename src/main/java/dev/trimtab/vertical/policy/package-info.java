/**
 * What a VerticalPodAutoscaler asks for and what it recommends, as plain values.
 * The recommender, admission and the updater share them, and nothing here does any work.
 */
@NullMarked
package dev.trimtab.vertical.policy;

import org.jspecify.annotations.NullMarked;
